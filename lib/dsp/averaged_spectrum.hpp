#pragma once

#include <complex>
#include <cstdint>
#include <span>

namespace fftpipe {

/// Welch's average of one channel, read by signed bin number: around the circle and, for a real signal, by
/// symmetry.
struct AveragedSpectrum {
    /// The mean of |X|^2 over the segments, unscaled. Of a complex signal all bins, in rising frequency.
    std::span<const double> mean_power;
    /// X of one segment, whose phases tell how a peak behaves over time.
    std::span<const std::complex<double>> segment;
    /// As long as the transform.
    std::span<const double> window;
    bool complex_signal = false;
    /// How many segments' worth of independent samples were averaged.
    double averages = 1;

    std::int64_t length() const { return std::ssize(window); }
    std::int64_t first() const { return complex_signal ? -(length() / 2) : 0; }
    std::int64_t last() const { return first() + std::ssize(mean_power) - 1; }

    std::size_t index_of(std::int64_t bin) const {
        if (bin >= first() && bin <= last()) return bin - first();
        const std::int64_t index = ((bin - first()) % length() + length()) % length();
        return complex_signal ? index : std::min(index, length() - index);
    }

    double power(std::int64_t bin) const { return mean_power[index_of(bin)]; }

    std::complex<double> value(std::int64_t bin) const {
        if (bin >= first() && bin <= last()) return segment[bin - first()];
        const bool mirrored = !complex_signal && (bin % length() + length()) % length() > last();
        return mirrored ? std::conj(segment[index_of(bin)]) : segment[index_of(bin)];
    }
};

/// Bins from `first` to `last`, both included.
struct BinRange {
    std::int64_t first = 0;
    std::int64_t last = 0;

    double count() const { return static_cast<double>(last - first + 1); }
};

}  // namespace fftpipe
