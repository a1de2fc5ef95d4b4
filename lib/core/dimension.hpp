#pragma once

#include <cstdint>
#include <vector>

#include "core/framing.hpp"

namespace fftpipe {

/// `other` is an axis of a bare array, or one that a transform left alone.
enum class Role { sample, frame, channel, bin, band, other };

/// Entry i lies at (first + i) * step / divisions. That counts samples of the signal along time, and cycles
/// per sample along frequency, so it holds whatever the rate turns out to be.
struct Grid {
    std::int64_t first = 0;
    /// 0 where it is not known.
    std::uint64_t step = 1;
    std::uint64_t divisions = 1;
    /// From this entry on, frequencies are negative, as in NumPy's `fftfreq`.
    std::uint64_t wrap = unknown_size;
    /// In place of all that, the frequency of each band in the axis's unit. Cepstral bands have none.
    std::vector<double> frequencies;
    /// The positions along time are the lags of a correlation.
    bool lags = false;
    /// If not 0, the frames are parts of a signal that begin this many seconds apart, from `first_time` on.
    double interval = 0;
    double first_time = 0;
};

/// An axis of an array.
struct Dimension {
    Role role = Role::other;
    std::uint64_t size = 0;
    Grid grid;

    static Dimension frames(const Framing& framing, std::uint64_t samples) {
        return {Role::frame, framing.frames_of(samples), {.step = framing.hop}};
    }

    /// Those of `rfft`, of `fft`, or of `fftshift` of that.
    static Dimension bins(std::uint64_t length, bool one_sided, bool shifted) {
        if (one_sided) return {Role::bin, length / 2 + 1, {.divisions = length}};
        if (!shifted) return {Role::bin, length, {.divisions = length, .wrap = (length + 1) / 2}};
        return {Role::bin, length, {.first = -static_cast<std::int64_t>(length / 2), .divisions = length}};
    }

    static Dimension bands(const std::vector<double>& frequencies) {
        return {Role::band, frequencies.size(), {.frequencies = frequencies}};
    }
};

}  // namespace fftpipe
