// What the pictures of all commands share.
#pragma once

#include <optional>
#include <string>

#include "commands/common/frames.hpp"
#include "dsp/recipe.hpp"
#include "io/source.hpp"
#include "render/canvas.hpp"
#include "render/plot_axis.hpp"

namespace fftpipe {

/// The help gives the defaults as `usual_size` and `usual_scale` put them.
void describe_plot(OptionList& options, PlotSettings& plot,
                   const std::string& usual_size = "1200x512 for one",
                   const std::string& usual_scale = "linear");
/// Whether any is set.
bool styles_a_plot(const PlotSettings& plot);
/// Throws `UsageError` if any is, and `format` is not PNG.
void require_plot_for_style(const PlotSettings& plot, OutputFormat format);
render::Scale scale_of(const PlotSettings& plot, render::Scale usual);

/// The plot area for a {sample, channel} signal. Throws `UsageError` if it has too many channels.
render::Size plot_size(const SourceInfo& signal, const PlotSettings& plot);
render::Size plot_size(const std::string& name, std::uint64_t channels, const PlotSettings& plot);

/// The part of the signal's band within `limits`. A log scale starts at `log_start` by default.
render::PlotAxis frequency_axis(const SourceInfo& signal, render::Scale scale, FrequencyLimits limits,
                                double log_start);

/// Such as "44.1 kHz · hann window 2048 · FFT 2048 · hop 1024".
std::string caption_of(const ArrayInfo& signal, const Framing& framing);

}  // namespace fftpipe
