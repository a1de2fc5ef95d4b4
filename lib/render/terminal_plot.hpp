// A line plot as text: each character is a braille pattern of two by four dots.
#pragma once

#include <string>

#include "render/line_plot.hpp"

namespace fftpipe::render {

/// The first curve of each panel, to fit a window of this many characters with room for the next prompt.
std::string plot_in_terminal(const Labels& labels, Size window, const std::vector<Panel>& panels);

}  // namespace fftpipe::render
