// Every convention of a spectrogram, as general steps. docs/presets.md gives their formulas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/framing.hpp"
#include "dsp/cepstrum.hpp"
#include "dsp/mel.hpp"
#include "fftpipe/commands.hpp"

namespace fftpipe {

/// What is done to the signal before it is framed.
struct SignalSteps {
    /// Of a recording, rather than the mean of its channels.
    bool first_channel = false;
    /// To resample to.
    std::optional<double> rate;
    /// In seconds.
    std::optional<double> pad_to;
    double preemphasis = 0;
    double gain = 1;
};

/// What is done to each frame besides its window. The first four are `Framing`'s.
struct FrameSteps {
    bool pad_right = false;
    bool drop_last_frame = false;
    bool symmetric_window = false;
    Margins margins = Margins::half_frame;
    bool remove_mean = false;
    double preemphasis = 0;
};

/// Of each band over a clip: (x - mean) / (sqrt(variance + variance_offset) + deviation_offset).
struct Normalization {
    /// As in `numpy.var`.
    std::uint64_t ddof = 0;
    double variance_offset = 0;
    double deviation_offset = 0;
};

/// What becomes of each frame's spectrum. The steps run in the order of the members.
struct ValueRecipe {
    Value value = Value::power;
    double power_offset = 0;
    /// None, unless it has bands.
    MelBank mel;
    std::optional<Logarithm> logarithm = Logarithm{};
    /// If not 0, a clip is cut to this many frames, or padded with zeros.
    std::uint64_t frames = 0;
    /// A floor this many decibels below the channel's maximum, whatever the logarithm's unit.
    std::optional<double> top_db;
    std::optional<Normalization> normalization;
    /// (x + offset) / divisor
    double offset = 0;
    double divisor = 1;
    Cepstrum cepstrum;
    /// This many frames become one.
    std::uint32_t stack = 1;

    /// How much the logarithm rises for a decibel.
    double units_per_decibel() const;
};

struct Recipe {
    /// A line for the list of presets.
    std::string description;
    SignalSteps signal;
    /// With a window and no `n`, that is the next power of two.
    FrameSettings frames;
    FrameSteps steps;
    ValueRecipe values;
    /// The shape is (frames, bands) rather than (bands, frames).
    bool frames_first = false;

    /// Makes samples of the lengths that are times. They are rounded down, as in Kaldi.
    void count_samples(double rate);
    /// `frames`, for a window that replaces its own, if any.
    FrameSettings frames_with(std::optional<std::uint64_t> window_length) const;
};

}  // namespace fftpipe
