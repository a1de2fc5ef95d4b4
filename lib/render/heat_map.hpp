#pragma once

#include <array>
#include <optional>

#include "render/figure.hpp"
#include "render/level_grid.hpp"

namespace fftpipe::render {

/// A spectrogram, ready to draw.
struct HeatMap {
    const LevelGrid& grid;
    Labels labels;
    PlotAxis levels;  ///< in decibels
    std::span<const Rgb> colors;
    /// Where the time axis begins and ends, counted in frames.
    double first_frame = 0;
    double last_frame = 1;
    /// The decibels by which `levels` reads higher than the grid.
    double gain = 0;
    /// The shares of the time axis, at its start and at its end, in which windows reach past the signal.
    std::array<double, 2> overhangs{};
};

/// The most decibels that a fitted scale spans.
constexpr double widest_range = 120;

/// The scale of levels that spends the colours on what `grid` holds. With `range` it is that many decibels
/// down from full scale or, where there is none, from the peak.
PlotAxis level_axis(const LevelGrid& grid, bool full_scale, std::optional<double> range);

/// The plot area alone: the channels' panels with nothing between them.
Canvas draw_bare(const HeatMap& map, Size plot);

/// With a heading, axes and a colour bar around the plot area.
Canvas draw_framed(const HeatMap& map, Size plot);

}  // namespace fftpipe::render
