// What the pictures of spectrogram and psd share.
#pragma once

#include <optional>
#include <string>

#include "dsp/recipe.hpp"
#include "io/source.hpp"
#include "render/canvas.hpp"
#include "render/plot_axis.hpp"

namespace fftpipe {

struct PlotOptions {
    std::optional<render::Size> size;
    std::optional<render::Scale> scale;
    std::optional<double> range;
    std::optional<std::string> title;

    bool any() const { return size || scale || range || title; }
};

/// `--fmin` and `--fmax`
struct FrequencyLimits {
    std::optional<double> lowest;
    std::optional<double> highest;
};

/// The plot area for a {sample, channel} signal. Throws `UsageError` if it has too many channels.
render::Size plot_size(const SourceInfo& signal, std::optional<render::Size> wanted);

/// The part of the signal's band within `limits`. A log scale starts at `log_start` by default.
render::PlotAxis frequency_axis(const SourceInfo& signal, render::Scale scale, FrequencyLimits limits,
                                double log_start);

/// Such as "44.1 kHz · hann window 2048 · FFT 2048 · hop 1024".
std::string caption_of(const ArrayInfo& signal, const FrameRecipe& recipe);

}  // namespace fftpipe
