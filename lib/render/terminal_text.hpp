// The pieces that pictures in a terminal are made of. None ends its line.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "render/colors.hpp"
#include "render/plot_axis.hpp"

namespace fftpipe::render {

/// The columns left of a plot: a label and the axis line.
constexpr int gutter = 10;

/// What fills those columns. A label gets a tick.
std::string gutter_text(std::string_view label);

/// `count` of a half block, each in the foreground and the background colour that `colors` gives it.
std::string half_blocks(std::string_view block, int count,
                        const std::function<std::pair<Rgb, Rgb>(int)>& colors);

/// A horizontal axis. Both lines are `width` columns wide.
struct AxisText {
    std::string rule;
    std::string labels;
};

AxisText axis_text(const PlotAxis& axis, int width, std::string_view tick_mark);

/// An axis's `title`, and on the right the scale of colours.
std::string legend_text(const std::string& title, const PlotAxis& levels, std::span<const Rgb> colors,
                        int width);

}  // namespace fftpipe::render
