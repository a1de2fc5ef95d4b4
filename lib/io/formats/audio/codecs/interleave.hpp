#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace fftpipe::audio {

/// Turns a plane for each channel into frames.
template <typename Sample, typename Value, typename Convert>
void interleave_planes(std::span<const Value* const> planes, std::size_t frames, void* to, Convert convert) {
    auto* const samples = static_cast<Sample*>(to);
    // Fixed counts let the usual cases vectorise.
    if (planes.size() == 1) {
        std::transform(planes[0], planes[0] + frames, samples, convert);
    } else if (planes.size() == 2) {
        for (std::size_t i = 0; i < frames; ++i) {
            samples[2 * i] = convert(planes[0][i]);
            samples[2 * i + 1] = convert(planes[1][i]);
        }
    } else {
        for (std::size_t channel = 0; channel < planes.size(); ++channel) {
            for (std::size_t i = 0; i < frames; ++i)
                samples[i * planes.size() + channel] = convert(planes[channel][i]);
        }
    }
}

}  // namespace fftpipe::audio
