#pragma once

#include <vector>

#include "render/figure.hpp"

namespace fftpipe::render {

/// A pointer at a place of a curve.
struct Mark {
    double x = 0;
    double y = 0;
    /// It is left out where those of earlier marks leave no room.
    std::string label;
};

struct Curve {
    /// It rises.
    std::vector<double> x;
    /// NaN leaves a gap.
    std::vector<double> y;
    /// The points to draw faintly, if any.
    std::vector<bool> faint;
    /// The area beneath it is shaded.
    bool filled = false;
    std::vector<Mark> marks;
};

/// Each of its curves has a colour.
using Panel = std::vector<Curve>;
constexpr std::size_t most_curves = 7;

/// For each column of a grid of dots, the lowest and the highest row that the curve reaches, counted upwards.
std::vector<std::pair<int, int>> rows_of_curve(const PlotAxis& x, const PlotAxis& y, Size dots,
                                               const Curve& curve);

/// No peak is lost between pixels.
Canvas draw_line_plot(const Labels& labels, Size plot, const std::vector<Panel>& panels);

}  // namespace fftpipe::render
