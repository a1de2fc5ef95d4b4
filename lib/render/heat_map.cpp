#include "render/heat_map.hpp"

namespace fftpipe::render {
namespace {

Ramp paint_panels(const HeatMap& map, Canvas& canvas, const std::vector<Rect>& panels) {
    const Shading shading{canvas.add_ramp(map.colors, Figure::free_colors), map.levels.low, map.levels.high};
    for (int channel = 0; channel < map.grid.channels(); ++channel) {
        map.grid.paint(canvas, panels[channel], channel, shading, map.first_frame, map.last_frame);
    }
    return shading.colors;
}

}  // namespace

Canvas draw_bare(const HeatMap& map, Size plot) {
    Canvas canvas(plot);
    paint_panels(map, canvas, stacked_panels({0, 0, plot.width, plot.height}, map.grid.channels(), 0));
    return canvas;
}

Canvas draw_framed(const HeatMap& map, Size plot) {
    Figure figure(map.labels, plot, map.grid.channels(), Figure::color_bar_margin);
    figure.draw_color_bar(paint_panels(map, figure.canvas(), figure.panels()), map.levels);
    return std::move(figure.canvas());
}

}  // namespace fftpipe::render
