#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/array_info.hpp"
#include "dsp/mel.hpp"

namespace fftpipe {

/// How a signal becomes windowed frames. The defaults are librosa's.
struct FrameRecipe {
    std::uint64_t length = 2048;
    /// By default, `length`.
    std::optional<std::uint64_t> window_length;
    /// By default, a quarter of the window.
    std::optional<std::uint64_t> hop;
    std::string window = "hann";
    Padding padding = Padding::zeros;
    /// A frame is only as long as its window, and is padded on the right to `length`.
    bool pad_right = false;
    bool drop_last_frame = false;
    /// Pad further, so that the last frame is centred at or past the end.
    bool reach_last_sample = false;
    /// Scales the samples.
    double gain = 1;
    bool remove_mean = false;
    double preemphasis = 0;
};

/// What becomes of each frame's spectrum. The steps run in the order of the members.
struct ValueRecipe {
    Value value = Value::power;
    /// None, unless it has bands.
    MelBank mel;
    std::optional<Logarithm> logarithm = Logarithm{};
    /// A floor this many decibels below the channel's maximum, whatever the logarithm's unit.
    std::optional<double> top_db;
    /// (x + offset) * scale
    double offset = 0;
    double scale = 1;
    /// If not 0, this many coefficients of the DCT.
    std::uint32_t mfcc = 0;
};

/// Every convention of a spectrogram. A preset is one of these with a name.
struct Recipe {
    std::string name;
    /// The signal is mixed to mono and resampled to this.
    std::optional<double> rate;
    FrameRecipe frames;
    ValueRecipe values;
    /// The shape is (frames, bands) rather than (bands, frames).
    bool frames_first = false;
};

std::span<const Recipe> presets();

}  // namespace fftpipe
