#include "dsp/tones.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <map>
#include <numbers>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

/// The magnitude of a window's spectrum, by the distance from its centre in bins.
class WindowResponse {
public:
    explicit WindowResponse(std::span<const double> window) : length_(static_cast<double>(window.size())) {
        // Near its centre the response follows the window's outline alone, so long ones are summed in blocks.
        block_ = ceil_div(window.size(), max_blocks);
        blocks_.resize(ceil_div(window.size(), block_));
        for (std::size_t i = 0; i < window.size(); ++i) blocks_[i / block_] += window[i];

        std::vector<double> distances{0};
        while (distances.back() < std::min(tabled_bins, length_ / 2)) {
            distances.push_back(distances.back() + std::max(0.25, distances.back() / 8));
        }
        double highest = 0;
        std::reverse(distances.begin(), distances.end());
        for (const double distance : distances) {
            // A lobe is a bin wide, so one of these lies near the top of one.
            for (const double further : {0.0, 0.25, 0.5, 0.75})
                highest = std::max(highest, at(distance + further));
            envelope_[distance] = highest;
        }
    }

    double at(double bins) const {
        const auto turn =
            std::polar(1.0, 2 * std::numbers::pi * bins * static_cast<double>(block_) / length_);
        std::complex<double> sum;
        for (const double weight : blocks_) sum = sum * turn + weight;
        return std::abs(sum);
    }

    /// The most that the response reaches at this distance or beyond, around the circle of bins.
    double bound(double bins) const {
        const double distance = std::abs(std::remainder(bins, length_));
        const auto [nearer, height] = *std::prev(envelope_.upper_bound(distance));
        if (distance <= tabled_bins) return height;
        // No window's side lobes fall more slowly than a rectangle's.
        const double angle = std::numbers::pi / length_;
        return height * std::sin(angle * nearer) / std::sin(angle * distance);
    }

    /// How far a tone lies from its highest bin, given (next bin - previous bin) / highest bin.
    double offset_for(double tilt) const {
        double low = 0, high = 0.5;
        for (int halving = 0; halving < 24; ++halving) {
            const double middle = (low + high) / 2;
            ((at(1 - middle) - at(1 + middle)) / at(middle) < std::abs(tilt) ? low : high) = middle;
        }
        return std::copysign(low, tilt);
    }

private:
    static constexpr std::size_t max_blocks = 2048;
    static constexpr double tabled_bins = 512;

    double length_;
    std::size_t block_;
    std::vector<double> blocks_;
    std::map<double, double> envelope_;
};

/// A complex exponential. A real tone is two of them, at opposite frequencies.
struct Phasor {
    double bin = 0;
    double amplitude = 0;
};

/// The spectrum by signed bin number, continued around the circle and, for a real signal, by symmetry.
class Bins {
public:
    explicit Bins(const AveragedSpectrum& spectrum)
        : spectrum_(spectrum), length_(static_cast<std::int64_t>(spectrum.window.size())) {}

    std::int64_t first() const { return spectrum_.complex_signal ? -(length_ / 2) : 0; }
    std::int64_t last() const { return first() + std::ssize(spectrum_.power) - 1; }

    double power(std::int64_t bin) const {
        const std::int64_t index = ((bin - first()) % length_ + length_) % length_;
        return spectrum_.power[spectrum_.complex_signal ? index : std::min(index, length_ - index)];
    }
    double magnitude(std::int64_t bin) const { return std::sqrt(power(bin)); }

    /// Local maxima other than DC and rounding errors, highest first.
    std::vector<std::int64_t> peaks() const {
        const double least = 1e-14 * *std::max_element(spectrum_.power.begin(), spectrum_.power.end());
        std::vector<std::int64_t> found;
        for (std::int64_t bin = first(); bin <= last(); ++bin) {
            const double here = power(bin);
            if (bin != 0 && here > least && here > power(bin - 1) && here >= power(bin + 1))
                found.push_back(bin);
        }
        std::stable_sort(found.begin(), found.end(), [&](auto a, auto b) { return power(a) > power(b); });
        return found;
    }

    /// Noise alone passes this in about one bin of a million.
    bool stands_out(std::int64_t bin) const {
        const std::int64_t reach = std::min<std::int64_t>(128, length_ / 2);
        std::vector<double> around;
        for (std::int64_t near = bin - reach; near <= bin + reach; ++near) around.push_back(power(near));
        std::nth_element(around.begin(), around.begin() + reach, around.end());
        return power(bin) > around[reach] * (1 + 6 / std::sqrt(spectrum_.averages) + 16 / spectrum_.averages);
    }

private:
    const AveragedSpectrum& spectrum_;
    std::int64_t length_;
};

}  // namespace

std::vector<Tone> strongest_tones(const AveragedSpectrum& spectrum, std::size_t count) {
    const WindowResponse response(spectrum.window);
    const Bins bins(spectrum);
    const auto length = static_cast<double>(spectrum.window.size());
    std::vector<Phasor> known{{0, bins.magnitude(0) / response.at(0)}};
    std::vector<Tone> tones;
    for (const std::int64_t bin : bins.peaks()) {
        const double height = bins.magnitude(bin);
        // Between two bins, a tone is at most this much stronger than its highest bin shows.
        const double strongest_possible = 2 * height / response.at(0.5);
        if (tones.size() >= count && strongest_possible <= tones[count - 1].amplitude) break;

        const auto place = static_cast<double>(bin);
        double leakage = 0;
        for (const Phasor& other : known) leakage += other.amplitude * response.bound(place - other.bin);
        if (height <= 2 * leakage || !bins.stands_out(bin)) continue;

        const double offset =
            response.offset_for((bins.magnitude(bin + 1) - bins.magnitude(bin - 1)) / height);
        const Phasor phasor{place + offset, height / response.at(offset)};
        const bool mirrored = !spectrum.complex_signal && 2 * place != length;
        known.push_back(phasor);
        if (mirrored) known.push_back({-phasor.bin, phasor.amplitude});
        const Tone tone{phasor.bin / length, phasor.amplitude * (mirrored ? 2 : 1)};
        tones.insert(std::find_if(tones.begin(), tones.end(),
                                  [&](const Tone& t) { return t.amplitude < tone.amplitude; }),
                     tone);
    }
    tones.resize(std::min(tones.size(), count));
    return tones;
}

}  // namespace fftpipe
