#pragma once

#include <cstdint>

#include "core/array_info.hpp"

namespace fftpipe {

/// What becomes of the samples after the last whole frame. `unexpected` ones are dropped with a warning.
enum class Remainder { dropped, zero_padded, unexpected };

/// Where the frames lie in a signal. Distances count steps of the source's first dimension.
struct FrameCut {
    std::uint64_t size = 1;
    std::uint64_t hop = 1;
    /// Half a frame on each side, which centres the frames on multiples of the hop.
    Padding padding = Padding::none;
    /// Unless dropped, the hop must be the frame's size.
    Remainder remainder = Remainder::dropped;
    bool drop_last_frame = false;
    /// More padding at the end than at the start.
    std::uint64_t extra_padding = 0;

    static FrameCut consecutive(std::uint64_t size, Remainder remainder) {
        return {.size = size, .hop = size, .remainder = remainder};
    }

    std::uint64_t padding_before() const { return padding == Padding::none ? 0 : size / 2; }

    std::uint64_t padding_after(std::uint64_t samples) const {
        return remainder == Remainder::zero_padded ? (size - samples % size) % size
                                                   : padding_before() + extra_padding;
    }

    /// The padded samples that must be there before this many frames are certain.
    std::uint64_t extent_of(std::uint64_t frames) const {
        return (frames - (drop_last_frame ? 0 : 1)) * hop + size;
    }

    std::uint64_t frames_within(std::uint64_t padded_samples) const {
        return padded_samples < extent_of(1) ? 0 : (padded_samples - extent_of(1)) / hop + 1;
    }

    /// Passes `unknown_size` through.
    std::uint64_t frames_of(std::uint64_t samples) const {
        if (samples == unknown_size) return unknown_size;
        return frames_within(padding_before() + samples + padding_after(samples));
    }
};

}  // namespace fftpipe
