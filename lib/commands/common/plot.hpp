// What the pictures of all commands share.
#pragma once

#include <string>

#include "commands/common/frames.hpp"
#include "io/source.hpp"
#include "render/figure.hpp"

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

/// The title, and the names of the input and of its channels.
render::Labels labels_for(const SourceInfo& input, const PlotSettings& plot);
/// The unit that a table gives all its channels, or nothing.
std::string unit_of_channels(const SourceInfo& input);

/// Such as "44.1 kS/s · bin 21.5 Hz · hann window 2048 (46.4 ms) · FFT 2048 · hop 1024". With a `decimation`,
/// `signal` is a baseband at that fraction of the input's rate.
std::string caption_of(const ArrayInfo& signal, const Framing& framing, std::uint64_t decimation = 1);

}  // namespace fftpipe
