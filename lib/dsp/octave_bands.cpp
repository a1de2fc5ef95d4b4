#include "dsp/octave_bands.hpp"

#include <algorithm>
#include <cmath>

namespace fftpipe {

std::vector<OctaveBand> octave_bands(int thirds, double lowest, double highest, double nyquist) {
    // A nominal frequency, such as 12500 for 12589, is within 1% of the exact one.
    constexpr double rounding = 1.01;
    const auto hertz_at = [thirds](double band) { return std::pow(10.0, 3 + band * thirds / 10); };
    std::vector<OctaveBand> bands;
    for (auto k = static_cast<int>(std::ceil((std::log10(lowest / rounding) - 3) * 10 / thirds));
         hertz_at(k) / rounding <= highest && hertz_at(k + 0.5) <= nyquist; ++k)
        bands.push_back({hertz_at(k - 0.5), hertz_at(k), hertz_at(k + 0.5)});
    return bands;
}

Band bins_of(const OctaveBand& band, double bin_width) {
    // Bin k then reaches from k to k + 1.
    const double low = band.low / bin_width + 0.5;
    const double high = band.high / bin_width + 0.5;
    Band shares{static_cast<std::uint32_t>(low)};
    for (std::uint32_t bin = shares.first_bin; bin < high; ++bin)
        shares.weights.push_back(std::min(high, bin + 1.0) - std::max<double>(low, bin));
    return shares;
}

}  // namespace fftpipe
