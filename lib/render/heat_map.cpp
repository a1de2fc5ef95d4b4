#include "render/heat_map.hpp"

#include <algorithm>
#include <cmath>

namespace fftpipe::render {
namespace {

constexpr double narrowest_range = 60;
/// Keeps the hiss of a silent recording dark.
constexpr double lowest_top_dbfs = -30;

/// The peak, rounded up to a multiple of `step` decibels.
double top_of(const LevelGrid& grid, double step) {
    const Level peak = grid.peak();
    // The margin keeps a level's own rounding from adding a step, and adding zero turns -0 into 0.
    return peak == 0 ? 0 : step * std::ceil((decibels_of(peak) - 0.1) / step) + 0.0;
}

Ramp paint_panels(const HeatMap& map, Canvas& canvas, const std::vector<Rect>& panels) {
    const Shading shading{canvas.add_ramp(map.colors, Figure::free_colors), map.levels.low - map.gain,
                          map.levels.high - map.gain};
    for (int channel = 0; channel < map.grid.channels(); ++channel) {
        map.grid.paint(canvas, panels[channel], channel, shading, map.first_frame, map.last_frame);
    }
    return shading.colors;
}

/// The ends of a signal draw clicks, which could pass for events where they are wide.
void mark_overhangs(const HeatMap& map, Figure& figure) {
    constexpr int least_width = 24;
    constexpr int dash = 5;
    const Pen& pen = figure.pen();
    for (const Rect& panel : figure.panels()) {
        for (const int end : {0, 1}) {
            const int width = pixel_at(map.overhangs.at(end), panel.width);
            if (width < least_width) continue;
            const int x = end == 0 ? panel.x + width : panel.right() - 1 - width;
            for (int y = panel.y; y + dash <= panel.bottom(); y += 2 * dash)
                figure.canvas().fill({x, y, 1, dash}, pen.ramp.at(pen.strength));
            const std::string_view label = end == 0 ? "← edge effect" : "edge effect →";
            const int length = pen.width(label) + 2 * dash;
            if (&panel != figure.panels().data() || 2 * (width + length) > panel.width || panel.height < 40)
                continue;
            const Rect box{end == 0 ? x + 1 : x - length, panel.y, length, 20};
            figure.canvas().fill(box, pen.ramp.at(0));
            pen.write(figure.canvas(), label, box.x + dash, box.y + box.height / 2, Align::start);
        }
    }
}

}  // namespace

PlotAxis level_axis(const LevelGrid& grid, bool full_scale, std::optional<double> range) {
    PlotAxis axis{.name = full_scale ? "dBFS" : "dB", .high = 0};
    if (!full_scale) axis.high = top_of(grid, 1);
    if (range) {
        axis.low = axis.high - *range;
        return axis;
    }
    const double deepest = axis.high - widest_range;
    if (full_scale) axis.high = std::max(top_of(grid, 5), lowest_top_dbfs);
    const double background = decibels_of(grid.quantile_above(level_of_decibels(deepest), 0.15));
    axis.low = std::max(std::min(5 * std::floor(background / 5), axis.high - narrowest_range), deepest);
    return axis;
}

Canvas draw_bare(const HeatMap& map, Size plot) {
    Canvas canvas(plot);
    paint_panels(map, canvas, stacked_panels({0, 0, plot.width, plot.height}, map.grid.channels(), 0));
    return canvas;
}

Canvas draw_framed(const HeatMap& map, Size plot) {
    Figure figure(map.labels, plot, map.grid.channels(), Figure::color_bar_margin(map.levels));
    figure.draw_color_bar(paint_panels(map, figure.canvas(), figure.panels()), map.levels);
    mark_overhangs(map, figure);
    return std::move(figure.canvas());
}

}  // namespace fftpipe::render
