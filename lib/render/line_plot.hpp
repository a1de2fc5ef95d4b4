#pragma once

#include <vector>

#include "render/figure.hpp"

namespace fftpipe::render {

struct Curve {
    /// It rises.
    std::vector<double> x;
    /// NaN leaves a gap.
    std::vector<double> y;
    /// The points to draw faintly, if any.
    std::vector<bool> faint;
};

/// Each of its curves has a colour.
using Panel = std::vector<Curve>;
constexpr std::size_t most_curves = 7;

/// No peak is lost between pixels.
Canvas draw_line_plot(const Labels& labels, Size plot, const std::vector<Panel>& panels);

}  // namespace fftpipe::render
