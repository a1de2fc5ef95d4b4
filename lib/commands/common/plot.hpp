// What the pictures of spectrogram and psd share.
#pragma once

#include <optional>
#include <string>

#include "commands/common/frames.hpp"
#include "dsp/recipe.hpp"
#include "io/source.hpp"
#include "render/canvas.hpp"
#include "render/plot_axis.hpp"

namespace fftpipe {

void describe_plot(OptionList& options, PlotSettings& plot);
/// Whether any is set.
bool styles_a_plot(const PlotSettings& plot);
render::Scale scale_of(const PlotSettings& plot, render::Scale usual);

/// The plot area for a {sample, channel} signal. Throws `UsageError` if it has too many channels.
render::Size plot_size(const SourceInfo& signal, const PlotSettings& plot);

/// The part of the signal's band within `limits`. A log scale starts at `log_start` by default.
render::PlotAxis frequency_axis(const SourceInfo& signal, render::Scale scale, FrequencyLimits limits,
                                double log_start);

/// Such as "44.1 kHz · hann window 2048 · FFT 2048 · hop 1024".
std::string caption_of(const ArrayInfo& signal, const Framing& framing);

}  // namespace fftpipe
