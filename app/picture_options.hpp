#pragma once

#include "option.hpp"
#include "pipeline/picture.hpp"

namespace fftpipe {

/// `default_range` is how the help states the default of `--range`.
void declare_plot_options(OptionList& options, PlotOptions& plot, const std::string& default_range);
void declare_picture_options(OptionList& options, PictureOptions& picture);

/// The picture's job if the output is a PNG file or a terminal, and otherwise that of the numbers.
Job picture_or_numbers(const SpectrogramOptions& spectrogram, PictureOptions picture, JobOptions options);

}  // namespace fftpipe
