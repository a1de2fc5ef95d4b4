#include "dsp/tones.hpp"

#include <algorithm>
#include <array>

#include "dsp/envelope.hpp"
#include "dsp/peaks.hpp"
#include "dsp/window.hpp"
#include "dsp/window_response.hpp"

namespace fftpipe {
namespace {

/// Further away, a tone's side lobes are not worth subtracting.
constexpr double leakage_reach = 256;

/// A complex exponential. A real tone is two of them, at opposite frequencies.
struct Phasor {
    double bin = 0;
    std::complex<double> amplitude;
    bool steady = true;
    /// A tone that drifts or fades has skirts, taken to lie 40 dB down for this many bins.
    double skirts = 0;

    Phasor mirrored() const { return {-bin, std::conj(amplitude)}; }
};

/// The power above the noise in some bins, and its centroid and variance over them.
struct Moments {
    double power = 0;
    double centroid = 0;
    double variance = 0;
};

/// Explains the peaks of a spectrum one by one, from the highest down.
class ToneFinder {
public:
    explicit ToneFinder(const AveragedSpectrum& spectrum)
        : spectrum_(spectrum),
          length_(static_cast<double>(spectrum.length())),
          response_(spectrum.window),
          unit_power_(length_ * window_energy(spectrum.window)),
          window_variance_(response_.variance()),
          owners_(spectrum.mean_power.size(), Owner::none) {
        if (!spectrum.complex_signal) known_.push_back({0, spectrum.value(0) / response_.at(0)});
    }

    /// A bound on the amplitude of a tone whose highest bin this is.
    double strongest_possible(Peak peak) const {
        const double bins = 6 * allowed_drift(spectrum_, peak.bin) + 8;
        return 2 * std::sqrt(spectrum_.power(peak.bin) * bins / unit_power_);
    }

    /// Whether it is neither a part of a known tone nor its side lobe.
    bool is_new(Peak peak) const {
        if (owner_of(peak.bin) == Owner::tone) return false;
        double leakage = 0;
        for (const Phasor& other : known_) {
            const double distance = std::abs(static_cast<double>(peak.bin) - other.bin);
            leakage +=
                std::abs(other.amplitude) *
                std::max(response_.bound(distance), distance < other.skirts ? 0.01 * response_.bound(0) : 0);
        }
        return std::sqrt(spectrum_.power(peak.bin)) > 2 * leakage;
    }

    std::optional<Tone> explain(Peak peak) {
        // Amid what could not be resolved, only a clean line counts.
        const bool alone = owner_of(peak.bin) == Owner::none;
        const BinRange lobe{peak.bin - 2, peak.bin + 2};
        if (const BinRange band = alone ? band_around(peak) : lobe;
            moments_of(lobe, peak).power < 0.96 * moments_of(band, peak).power) {
            const std::optional<Phasor> wandering = measure(band, peak);
            if (wandering && wandering->steady) return claim(band, *wandering);
        }
        if (const std::optional<Phasor> line = fit_line(peak)) return claim(lobe, *line);
        if (!alone) return std::nullopt;
        const BinRange hill = widened({peak.bin, peak.bin}, peak);
        if (const std::optional<Phasor> blurred = measure(hill, peak)) return claim(hill, *blurred);
        mark(hill, Owner::unresolved);
        return std::nullopt;
    }

private:
    enum class Owner : std::uint8_t { none, tone, unresolved };

    Owner owner_of(std::int64_t bin) const { return owners_[spectrum_.index_of(bin)]; }

    void mark(BinRange bins, Owner owner) {
        for (std::int64_t bin = bins.first; bin <= bins.last; ++bin) owners_[spectrum_.index_of(bin)] = owner;
    }

    Tone claim(BinRange bins, const Phasor& phasor) {
        mark(bins, Owner::tone);
        known_.push_back(phasor);
        const bool paired = has_mirror(std::llround(phasor.bin));
        if (paired) known_.push_back(phasor.mirrored());
        return {phasor.bin / length_, std::abs(phasor.amplitude) * (paired ? 2 : 1), phasor.steady};
    }

    bool has_mirror(std::int64_t bin) const {
        return !spectrum_.complex_signal && 2 * bin != spectrum_.length();
    }

    /// What `phasor` puts into `bin`.
    std::complex<double> leak(const Phasor& phasor, std::int64_t bin) const {
        const double distance = std::remainder(static_cast<double>(bin) - phasor.bin, length_);
        return std::abs(distance) > leakage_reach ? 0 : phasor.amplitude * response_.at(distance);
    }

    /// The steady tone that explains the five bins around `peak`, if one does.
    std::optional<Phasor> fit_line(Peak peak) const {
        const bool paired = has_mirror(peak.bin);
        if (paired && peak.bin < 2) return std::nullopt;
        const auto place = static_cast<double>(peak.bin);
        std::array<std::complex<double>, 5> values;
        std::array<double, 5> heights;
        Phasor line{place};
        // Near either end, a real tone overlaps its own mirror image, which each round removes better.
        const bool overlaps = paired && std::abs(std::remainder(2 * place, length_)) < leakage_reach;
        for (int round = 0; round < (overlaps ? 6 : 1); ++round) {
            for (int i = 0; i < 5; ++i) {
                const std::int64_t bin = peak.bin + i - 2;
                values[i] = spectrum_.value(bin);
                for (const Phasor& other : known_) values[i] -= leak(other, bin);
                // The tone's own share of bin 0 was taken for DC.
                if (overlaps) values[i] -= leak(line.mirrored(), bin) - leak({0, share_of_dc(line)}, bin);
                heights[i] = spectrum_.averages > 1
                                 ? std::sqrt(std::max(spectrum_.power(bin) - peak.noise, 0.0))
                                 : std::abs(values[i]);
            }
            const double offset = response_.offset_for((heights[3] - heights[1]) / heights[2]);
            line = {place + offset, std::polar(heights[2], std::arg(values[2])) / response_.at(-offset)};
        }
        // At few cycles, 0.5% of the frequency is a small part of a bin.
        const double tolerance =
            heights[2] * std::min(0.012, paired ? allowed_drift(spectrum_, peak.bin) : 1);
        // Noise excuses a poor fit only where it is all that surrounds the peak.
        const double noise =
            is_isolated(spectrum_, peak.bin, {peak.bin - 2, peak.bin + 2}) ? 4 * std::sqrt(peak.noise) : 0;
        for (int i = 0; i < 5; ++i) {
            const std::complex<double> expected = leak(line, peak.bin + i - 2);
            const double slack = tolerance * (i % 4 == 0 ? 4 : 1);
            if (!(std::abs(values[i] - expected) <= slack + noise) ||
                std::abs(heights[i] - std::abs(expected)) >
                    slack + noise / std::pow(spectrum_.averages, 0.25))
                return std::nullopt;
        }
        return line;
    }

    double share_of_dc(const Phasor& line) const { return 2 * std::real(leak(line, 0) / response_.at(0)); }

    bool is_free(std::int64_t bin, Peak peak) const {
        const bool inside = spectrum_.complex_signal ? 2 * std::abs(bin - peak.bin) < spectrum_.length()
                                                     : bin > 0 && bin <= spectrum_.last();
        return inside && owner_of(bin) == Owner::none;
    }

    /// `bins`, and those next to them until the power has fallen to the noise or by 50 dB.
    BinRange widened(BinRange bins, Peak peak) const {
        constexpr int longest_gap = 3;
        const double least = std::max(4 * peak.noise, 1e-5 * spectrum_.power(peak.bin));
        for (const auto& [edge, step] : {std::pair(&bins.first, -1), std::pair(&bins.last, 1)}) {
            for (int gap = 0; gap < longest_gap && is_free(*edge + step, peak);) {
                *edge += step;
                gap = spectrum_.power(*edge) > least ? 0 : gap + 1;
            }
        }
        return bins;
    }

    /// All that one wandering tone could have made: frequency modulation splits it into many lines.
    BinRange band_around(Peak peak) const {
        const double reach = 3 * allowed_drift(spectrum_, peak.bin);
        const double least = std::max(noise_ceiling(spectrum_, peak.noise), 1e-4 * spectrum_.power(peak.bin));
        BinRange band{peak.bin, peak.bin};
        for (const auto& [edge, step] : {std::pair(&band.first, -1), std::pair(&band.last, 1)}) {
            for (std::int64_t bin = peak.bin;
                 std::abs(bin - peak.bin) < std::llround(reach) && is_free(bin, peak); bin += step) {
                if (spectrum_.power(bin) > least) *edge = bin;
            }
        }
        return widened(band, peak);
    }

    Moments moments_of(BinRange bins, Peak peak) const {
        Moments sums;
        for (std::int64_t bin = bins.first; bin <= bins.last; ++bin) {
            const double power = spectrum_.power(bin) - peak.noise;
            const auto distance = static_cast<double>(bin - peak.bin);
            sums = {sums.power + power, sums.centroid + power * distance,
                    sums.variance + power * distance * distance};
        }
        const double offset = sums.centroid / sums.power;
        return {sums.power, static_cast<double>(peak.bin) + offset,
                sums.variance / sums.power - offset * offset};
    }

    /// `bins` as one tone, unless they are too wide for one frequency, or hold two tones that beat.
    std::optional<Phasor> measure(BinRange bins, Peak peak) const {
        const Moments moments = moments_of(bins, peak);
        const double drift = allowed_drift(spectrum_, peak.bin);
        if (!(moments.power > 0 && std::abs(moments.variance - window_variance_) <= drift * drift) ||
            !is_isolated(spectrum_, peak.bin, bins))
            return std::nullopt;
        double in_segment = 0;
        for (std::int64_t bin = bins.first; bin <= bins.last; ++bin)
            in_segment += std::norm(spectrum_.value(bin)) - peak.noise;
        const Envelope envelope(spectrum_, bins);
        const double variation =
            std::max(envelope.variation(), std::abs(std::sqrt(std::abs(in_segment / moments.power)) - 1));
        const bool steady =
            variation <= 0.03 + std::min(0.08, std::sqrt(bins.count() * peak.noise / moments.power));
        // Under 50 cycles, a change of level cannot be told from a second tone.
        if (!steady && (drift < 0.25 || (variation > 0.08 && envelope.beats()))) return std::nullopt;
        const double share = steady || spectrum_.averages > 1 ? 1 : unweighted_share(spectrum_, bins);
        return Phasor{moments.centroid, std::sqrt(share * moments.power / unit_power_), steady,
                      1.5 * bins.count()};
    }

    const AveragedSpectrum& spectrum_;
    const double length_;
    const WindowResponse response_;
    /// Of a phasor of amplitude 1, summed over all bins (Parseval).
    const double unit_power_;
    const double window_variance_;
    std::vector<Owner> owners_;
    std::vector<Phasor> known_;
};

}  // namespace

Tones strongest_tones(const AveragedSpectrum& spectrum, std::size_t count, const ToneSearch& search) {
    ToneFinder finder(spectrum);
    Tones tones;
    std::vector<Tone>& found = tones.found;
    for (const Peak peak : significant_peaks(spectrum)) {
        const bool enough = found.size() >= count;
        double frequency = static_cast<double>(peak.bin) / static_cast<double>(spectrum.length());
        const double gain = std::sqrt(search.weight(frequency));
        // A tone that is weighted down is still explained, since its side lobes are not.
        if (enough && finder.strongest_possible(peak) * std::max(gain, 1.0) <= found[count - 1].amplitude)
            continue;
        if (!finder.is_new(peak)) continue;
        std::optional<Tone> tone = finder.explain(peak);
        if (tone) frequency = tone->cycles_per_sample;
        if (frequency < search.lowest || frequency > search.highest) continue;
        if (tone) {
            tone->amplitude *= std::sqrt(search.weight(frequency));
            found.insert(std::ranges::upper_bound(found, tone->amplitude, std::greater(), &Tone::amplitude),
                         *tone);
        } else if (!enough && !tones.unresolved) {
            tones.unresolved = frequency;
        }
    }
    found.resize(std::min(found.size(), count));
    return tones;
}

}  // namespace fftpipe
