#include "dsp/distortion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/arithmetic.hpp"
#include "dsp/peaks.hpp"
#include "dsp/window.hpp"

namespace fftpipe {
namespace {

constexpr int last_harmonic = 10;
/// Of the window's highest side lobe, with a margin.
constexpr double side_lobe_share = 1e-17;

/// Sorts the bins of the band into the tone's, its harmonics', DC's and noise.
class DistortionMeter {
public:
    DistortionMeter(const AveragedSpectrum& spectrum, const ToneSearch& search)
        : spectrum_(spectrum),
          search_(search),
          length_(static_cast<double>(spectrum.length())),
          band_{std::llround(std::ceil(std::clamp(search.lowest, 0.0, 1.0) * length_)),
                std::llround(std::floor(std::clamp(search.highest, 0.0, 0.5) * length_))},
          taken_(spectrum.mean_power.size()) {}

    std::variant<Distortion, ToneFault> measure() {
        std::int64_t peak = std::max<std::int64_t>(band_.first, 1);
        if (peak > band_.last) return ToneFault::absent;
        for (std::int64_t bin = peak; bin <= band_.last; ++bin)
            peak = spectrum_.power(bin) > spectrum_.power(peak) ? bin : peak;
        if (spectrum_.power(peak) == 0) return ToneFault::absent;
        if (peak < 2 * distortion_lobe) return ToneFault::too_low;
        if (peak + distortion_lobe > spectrum_.last()) return ToneFault::too_high;

        const BinRange dc = take({0, distortion_lobe - 1});
        const BinRange own = take(tone_bins(peak));
        const double floor = noise_around(own);
        double power = 0, moment = 0;
        for (std::int64_t bin = own.first; bin <= own.last; ++bin) {
            power += spectrum_.power(bin) - floor;
            moment += (spectrum_.power(bin) - floor) * static_cast<double>(bin);
        }
        const double least = std::max(100 * floor, noise_ceiling(spectrum_, floor));
        if (spectrum_.power(peak) < least || power <= 0) return ToneFault::absent;

        Distortion result{
            {moment / power / length_, 2 * std::sqrt(power / (length_ * window_energy(spectrum_.window)))}};
        result.spur = strongest_line();
        add_harmonics(result, own);
        const double free_noise = free_power(band_);
        result.noise += free_noise + noise_under(dc) + noise_under(own);
        const BinRange close{own.first - 4 * distortion_lobe, own.last + 4 * distortion_lobe};
        result.unsteady = band_.count() > 10 * close.count() && free_power(close) > free_noise / 2 &&
                          free_noise > 1e3 * side_lobe_share * power;
        // What the window itself leaks is the least that can be measured.
        for (double* share : {&result.harmonics, &result.noise, &result.spur})
            *share = std::max(*share / power, side_lobe_share);
        // One line among many, as in music, is no test tone.
        if (result.noise > 10) return ToneFault::absent;
        return result;
    }

private:
    double weight(std::int64_t bin) const { return search_.weight(static_cast<double>(bin) / length_); }

    BinRange in_band(BinRange bins) const {
        return {std::max(bins.first, band_.first), std::min(bins.last, band_.last)};
    }

    /// Returns the part of `bins` that was still free. They are taken in rising frequency.
    BinRange take(BinRange bins) {
        bins.last = std::min(bins.last, spectrum_.last());
        while (bins.first <= bins.last && taken_[bins.first]) ++bins.first;
        for (std::int64_t bin = bins.first; bin <= bins.last; ++bin) taken_[bin] = true;
        return bins;
    }

    /// The main lobe, and the slopes beyond it of a tone that drifts.
    BinRange tone_bins(std::int64_t peak) const {
        const std::int64_t reach = distortion_lobe + std::llround(allowed_drift(spectrum_, peak));
        const double top = spectrum_.power(peak);
        const double least = std::max(4 * noise_around({peak - reach, peak + reach}), side_lobe_share * top);
        BinRange bins{peak - distortion_lobe, peak + distortion_lobe};
        for (const auto& [edge, step] : {std::pair(&bins.first, -1), std::pair(&bins.last, 1)}) {
            for (; std::abs(*edge - peak) < reach; *edge += step) {
                const double next = spectrum_.power(*edge + step);
                if (next < least || (next > spectrum_.power(*edge) && next < 1e-3 * top)) break;
            }
        }
        return bins;
    }

    /// The mean power of the noise in the nearest free bins, from their median, which spurs do not move.
    double noise_around(BinRange bins) const {
        std::vector<double> powers;
        for (const auto& [edge, step] : {std::pair(bins.first, -1), std::pair(bins.last, 1)}) {
            const std::size_t enough = powers.size() + 8 * std::size_t{distortion_lobe};
            for (std::int64_t bin = edge + step;
                 bin >= 0 && bin <= spectrum_.last() && powers.size() < enough; bin += step) {
                if (!taken_[bin]) powers.push_back(spectrum_.power(bin));
            }
        }
        if (powers.empty()) return 0;
        // Wilson and Hilferty's median of a chi-squared variable.
        return quantile(std::move(powers), 0.5) / std::pow(1 - 1 / (9 * spectrum_.averages), 3);
    }

    double noise_under(BinRange bins) const {
        const BinRange inside = in_band(bins);
        if (inside.count() <= 0) return 0;
        return noise_around(bins) * inside.count() * weight((inside.first + inside.last) / 2);
    }

    double free_power(BinRange bins) const {
        double sum = 0;
        for (std::int64_t bin = in_band(bins).first; bin <= in_band(bins).last; ++bin)
            sum += taken_[bin] ? 0 : spectrum_.power(bin) * weight(bin);
        return sum;
    }

    double strongest_line() const {
        // These hold all but 0.01 dB of a line.
        constexpr std::int64_t core = 3;
        std::vector<double> powers(spectrum_.mean_power.size() + 2 * core);
        for (std::int64_t bin = band_.first; bin <= band_.last; ++bin)
            powers[bin + core] = free_power({bin, bin});
        double strongest = 0;
        for (auto first = powers.begin(); first + 2 * core != powers.end(); ++first)
            strongest = std::max(strongest, std::accumulate(first, first + 2 * core + 1, 0.0));
        return strongest;
    }

    void add_harmonics(Distortion& result, BinRange own) {
        const double fundamental = result.tone.cycles_per_sample * length_;
        const double drift = std::max((own.count() - 1) / 2 - distortion_lobe, 0.0);
        std::vector<std::pair<BinRange, double>> harmonics;
        for (int order = 2; order <= last_harmonic; ++order) {
            const double middle = order * fundamental;
            if (middle >= std::min(search_.highest, 0.5) * length_) break;
            const double reach = distortion_lobe + order * drift;
            const BinRange bins{std::llround(std::ceil(middle - reach)),
                                std::llround(std::floor(middle + reach))};
            const double power = free_power(bins);
            harmonics.emplace_back(take(bins), power);
            result.harmonic_frequencies.push_back(middle / length_);
        }
        double hidden_noise = 0, bins_taken = 1;
        for (const auto& [bins, power] : harmonics) {
            const double noise = noise_under(bins);
            hidden_noise += noise;
            bins_taken += bins.count();
            result.harmonics += power - noise;
            result.spur = std::max(result.spur, power - noise);
        }
        // Harmonics that the noise hides read as the uncertainty of that subtraction.
        const double uncertainty = 2 * hidden_noise / std::sqrt(bins_taken * spectrum_.averages);
        result.harmonics = std::max(result.harmonics, uncertainty);
        result.noise += hidden_noise;
    }

    const AveragedSpectrum& spectrum_;
    const ToneSearch& search_;
    const double length_;
    const BinRange band_;
    std::vector<bool> taken_;
};

}  // namespace

std::variant<Distortion, ToneFault> distortion_of(const AveragedSpectrum& spectrum,
                                                  const ToneSearch& search) {
    return DistortionMeter(spectrum, search).measure();
}

}  // namespace fftpipe
