#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "dsp/mel.hpp"
#include "fftpipe/commands.hpp"

namespace fftpipe {

/// What is done to each frame besides its window. The first two are `Framing`'s.
struct FrameSteps {
    bool pad_right = false;
    bool drop_last_frame = false;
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
    /// A recording is mixed to mono, and any signal is resampled to this.
    std::optional<double> rate;
    FrameSettings frames;
    FrameSteps steps;
    ValueRecipe values;
    /// The shape is (frames, bands) rather than (bands, frames).
    bool frames_first = false;
};

std::span<const Recipe> presets();

}  // namespace fftpipe
