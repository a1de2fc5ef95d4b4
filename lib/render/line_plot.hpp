#pragma once

#include <vector>

#include "render/figure.hpp"

namespace fftpipe::render {

/// Draws a panel for each series of y values over the same rising `x`. No peak is lost between pixels.
Canvas draw_line_plot(const Labels& labels, Size plot, const std::vector<double>& x,
                      const std::vector<std::vector<double>>& series);

}  // namespace fftpipe::render
