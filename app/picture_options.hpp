#pragma once

#include "option.hpp"
#include "pipeline/summaries/picture.hpp"

namespace fftpipe {

void declare_plot_options(OptionList& options, PlotOptions& plot);
void declare_picture_options(OptionList& options, PictureOptions& picture);

/// The picture's job if the output is a PNG file or a terminal, and otherwise that of the numbers.
Job picture_or_numbers(const SpectrogramOptions& spectrogram, PictureOptions picture, JobOptions options);

}  // namespace fftpipe
