// A spectrogram as text: each character is a half block, whose two 24-bit colours make two pixels.
#pragma once

#include <string>

#include "render/heat_map.hpp"

namespace fftpipe::render {

/// The plot area, in pixels, that leaves room for the labels and the next prompt in a window of characters.
Size terminal_plot_size(Size window, int channels, bool bare);

/// The heading and the axes around panels of lines, each of which is `width` characters wide.
std::string framed_in_terminal(const Labels& labels, int width,
                               const std::vector<std::vector<std::string>>& panels);

/// Each panel's height in `plot` is even.
std::string draw_in_terminal(const HeatMap& map, Size plot, bool bare);

}  // namespace fftpipe::render
