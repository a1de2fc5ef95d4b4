#include "dsp/peaks.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

/// Of up to 512 of the `count` bins from `first`.
double median_power(const AveragedSpectrum& spectrum, std::int64_t first, std::int64_t count) {
    std::vector<double> powers;
    powers.reserve(512);
    for (std::int64_t bin = first; bin < first + count; bin += count / 512 + 1)
        powers.push_back(spectrum.power(bin));
    return quantile(std::move(powers), 0.5);
}

}  // namespace

double allowed_drift(const AveragedSpectrum& spectrum, std::int64_t bin) {
    const std::int64_t least = spectrum.complex_signal ? spectrum.length() / 50 : 0;
    return 0.005 * static_cast<double>(std::max(std::abs(bin), least));
}

double noise_ceiling(const AveragedSpectrum& spectrum, double median) {
    // Chernoff's bound on a chi-squared variable, widened since the median is an estimate.
    const double rarity =
        std::log(1000 * static_cast<double>(spectrum.mean_power.size())) / spectrum.averages;
    return median * (1 + 1.7 * std::sqrt(rarity) + 1.5 * rarity);
}

bool is_isolated(const AveragedSpectrum& spectrum, std::int64_t bin, BinRange own) {
    constexpr std::int64_t flank = 15;
    const double nearby = std::max(median_power(spectrum, own.first - flank, flank),
                                   median_power(spectrum, own.last + 1, flank));
    return spectrum.power(bin) > noise_ceiling(spectrum, nearby);
}

std::vector<Peak> significant_peaks(const AveragedSpectrum& spectrum) {
    const double rounding = 1e-13 * std::ranges::max(spectrum.mean_power);
    std::vector<Peak> peaks;
    for (std::int64_t bin = spectrum.complex_signal ? spectrum.first() : 1; bin <= spectrum.last();) {
        // Wide enough that a drifting tone does not fill it.
        const auto wanted = static_cast<std::int64_t>(std::max(128.0, 8 * allowed_drift(spectrum, bin)));
        const std::int64_t reach = std::min(wanted, spectrum.length() / 2);
        const std::int64_t end = std::min(bin + reach / 8 + 1, spectrum.last() + 1);
        // At the edge of a filter's band, the noise is on one side only.
        const double side =
            std::max(median_power(spectrum, end - reach, reach), median_power(spectrum, bin, reach));
        const double noise = std::max(median_power(spectrum, bin - reach, 2 * reach), side / 2);
        for (const double least = std::max(rounding, noise_ceiling(spectrum, noise)); bin < end; ++bin) {
            const double here = spectrum.power(bin);
            if (here > least && here > spectrum.power(bin - 1) && here >= spectrum.power(bin + 1))
                peaks.push_back({bin, noise});
        }
    }
    std::ranges::stable_sort(peaks, std::greater(), [&](Peak peak) { return spectrum.power(peak.bin); });
    return peaks;
}

}  // namespace fftpipe
