#include "dsp/recipe.hpp"

#include <algorithm>
#include <bit>

#include "core/limits.hpp"

namespace fftpipe {

double ValueRecipe::units_per_decibel() const {
    return logarithm.value_or(Logarithm{}).factor / Logarithm{}.factor / (value == Value::magnitude ? 2 : 1);
}

void Recipe::count_samples(double rate) {
    const auto count = [&](std::optional<double>& seconds, std::optional<std::uint64_t>& samples) {
        // A whole number must not be lost to rounding.
        if (seconds)
            samples = static_cast<std::uint64_t>(
                std::clamp(*seconds * rate + 1e-6, 1.0, double{limits::frame_length}));
        seconds.reset();
    };
    count(frames.seconds.win_length, frames.win_length);
    count(frames.seconds.hop, frames.hop);
}

FrameSettings Recipe::frames_with(std::optional<std::uint64_t> window_length) const {
    FrameSettings result = frames;
    if (!frames.n && frames.win_length) result.n = std::bit_ceil(window_length.value_or(*frames.win_length));
    return result;
}

}  // namespace fftpipe
