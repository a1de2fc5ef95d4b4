#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace fftpipe {

constexpr std::uint64_t unknown_size = ~std::uint64_t{0};

/// What is put on each side of a signal, named as in `numpy.pad`: `symmetric` repeats the sample at the edge.
enum class Padding { zeros, reflect, none, symmetric };

/// How much of it. With half a frame, the frames are centred on multiples of the hop. The other two centre
/// them on the middle of each hop: of each whole one, or as in Kaldi also of a last one that is half full.
enum class Margins { half_frame, whole_hops, nearest_hops };

/// What becomes of the samples after the last whole frame. `unexpected` ones are dropped with a warning.
enum class Remainder { dropped, zero_padded, unexpected };

/// How a signal becomes frames, with every default resolved. Distances count samples.
struct Framing {
    /// Of the transform.
    std::uint64_t length = 1;
    std::uint64_t window_length = length;
    std::uint64_t hop = length;
    std::string window;
    Padding padding = Padding::none;
    /// Other than `dropped`, it needs a hop that equals `length`.
    Remainder remainder = Remainder::dropped;
    /// A frame is only as long as its window, and is padded on the right to `length`.
    bool pad_right = false;
    bool drop_last_frame = false;
    /// The window ends as it begins, rather than a sample short of its period.
    bool symmetric_window = false;
    /// Other than `half_frame`, they need a hop that is no longer than a frame.
    Margins margins = Margins::half_frame;
    /// More padding at the end than at the start.
    std::uint64_t extra_padding = 0;
    /// The frames span only `crop_length` samples from `crop_start` on. The samples around those take the
    /// place of padding, and must be no more than that.
    std::uint64_t crop_start = 0;
    std::uint64_t crop_length = unknown_size;

    /// The samples in a frame.
    std::uint64_t size() const { return pad_right ? window_length : length; }

    /// How far the first frame reaches before what the frames span.
    std::uint64_t overhang() const {
        if (padding == Padding::none) return 0;
        if (margins == Margins::half_frame) return size() / 2;
        return margins == Margins::whole_hops ? (size() - hop) / 2 : size() / 2 - hop / 2;
    }

    /// How far a last frame may reach past it.
    std::uint64_t end_overhang() const {
        if (padding == Padding::none || margins != Margins::nearest_hops) return overhang();
        return size() - overhang() - (hop - hop / 2);
    }

    bool mirrors() const { return padding == Padding::reflect || padding == Padding::symmetric; }

    std::uint64_t padding_before() const { return overhang() - crop_start; }

    std::uint64_t padding_after(std::uint64_t samples) const {
        if (remainder == Remainder::zero_padded) return (size() - samples % size()) % size();
        const std::uint64_t from_crop = samples - std::min(samples, crop_start);
        return end_overhang() + extra_padding - (from_crop - std::min(from_crop, crop_length));
    }

    /// The padded samples that must be there before this many frames are certain.
    std::uint64_t span_of(std::uint64_t frames) const {
        return (frames - (drop_last_frame ? 0 : 1)) * hop + size();
    }

    std::uint64_t frames_within(std::uint64_t padded_samples) const {
        return padded_samples < span_of(1) ? 0 : (padded_samples - span_of(1)) / hop + 1;
    }

    /// Passes `unknown_size` through.
    std::uint64_t frames_of(std::uint64_t samples) const {
        if (samples == unknown_size) return unknown_size;
        return frames_within(padding_before() + samples + padding_after(samples));
    }
};

}  // namespace fftpipe
