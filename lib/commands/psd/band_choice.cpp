#include "commands/psd/band_choice.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/window.hpp"

namespace fftpipe {
namespace {

/// The table of the bands' weights takes hundreds of megabytes beyond this.
constexpr double longest_band_segment = 1 << 22;

/// How much wider than Hann's the window's main lobe is, by the equivalent noise bandwidth.
double widening(std::span<const double> window) {
    const double bins =
        static_cast<double>(window.size()) * window_energy(window) / std::pow(window_sum(window), 2);
    return std::max(bins / 1.5, 1.0);
}

}  // namespace

BandChoice::BandChoice(const PsdSettings& psd, const SourceInfo& signal)
    : psd_(psd), name_(signal.name), rate_(signal.array.rate.value_or(1)) {
    // From where hearing starts, but for rates far below or above audio's.
    const double usual_lowest = std::clamp(20.0, rate_ / 40000, rate_ / 400);
    const double highest = psd.fmax.value_or(rate_);
    const double lowest = psd.fmin > 0 ? psd.fmin.value_or(0) : std::min(usual_lowest, highest / 10);
    if (lowest > 0)
        bands_ = octave_bands(value_named(thirds_in_band, psd.bands).value_or(1), lowest, highest, rate_ / 2);
    if (!bands_.empty()) return;
    throw UsageError(
        message("{}: no band between `fmin` and `fmax` lies wholly below its Nyquist frequency of {} Hz",
                name_, rate_ / 2));
}

std::uint64_t BandChoice::usual_length() const {
    const double needed =
        widening(make_window(psd_.window.value_or("hann"), 256)) * rate_ / bands_.front().widest_bin();
    return std::bit_ceil(static_cast<std::uint64_t>(std::ceil(std::min(needed, longest_band_segment))));
}

std::vector<OctaveBand> BandChoice::resolved_by(std::span<const double> window, Reporter& reporter) const {
    const auto length = static_cast<double>(window.size());
    const double factor = widening(window);
    const auto seconds_for = [&](const OctaveBand& band) { return factor / band.widest_bin(); };
    const auto first = std::ranges::find_if(
        bands_, [&](const OctaveBand& band) { return seconds_for(band) <= length / rate_; });
    if (first == bands_.begin()) return bands_;

    const OctaveBand& missed = first == bands_.end() ? bands_.back() : bands_.front();
    const bool chosen = psd_.n || psd_.seconds.n;
    const std::string cure = chosen                           ? spelled("a larger `n`")
                             : length >= longest_band_segment ? spelled("a lower rate, by `resample`")
                             : psd_.every                     ? spelled("a longer `every` or record")
                                                              : "a longer record";
    const std::string fault =
        fmt::format("the band at {:.5g} Hz needs a segment of {:.3g} s, and it has {:.3g} s", missed.middle,
                    seconds_for(missed), length / rate_);
    if (first == bands_.end()) throw Error(fmt::format("{}: {}. That takes {}", name_, fault, cure));
    if (psd_.fmin > 0)
        throw Error(
            message("{}: {}. That takes {}; or raise `fmin` to {:.5g}", name_, fault, cure, first->middle));
    reporter.note(fmt::format("{}: the bands below {:.5g} Hz are left out, since {}. They take {}", name_,
                              first->middle, fault, cure));
    return {first, bands_.end()};
}

std::vector<Band> band_sums(const Welch& welch) {
    const double bin_width = welch.bin_width();
    const Weighting weighting = welch.weighting();
    std::vector<Band> sums;
    for (const OctaveBand& band : welch.bands) {
        Band& sum = sums.emplace_back(bins_of(band, bin_width));
        for (std::size_t i = 0; i < sum.weights.size(); ++i) {
            const std::size_t bin = sum.first_bin + i;
            sum.weights[i] *=
                welch.sides_of(bin) * weight_at(weighting, static_cast<double>(bin) * bin_width);
        }
    }
    return sums;
}

}  // namespace fftpipe
