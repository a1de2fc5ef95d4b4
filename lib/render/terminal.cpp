#include "render/terminal.hpp"

#include <algorithm>

#include <spdlog/fmt/fmt.h>

#include "render/terminal_text.hpp"

namespace fftpipe::render {
namespace {

std::string pixel_line(const Canvas& canvas, int y) {
    return half_blocks("▀", canvas.size().width,
                       [&](int x) { return std::pair(canvas.color(x, y), canvas.color(x, y + 1)); });
}

std::string panel_text(const std::vector<std::string>& lines, const PlotAxis& axis) {
    const auto count = static_cast<int>(lines.size());
    std::vector<std::string> labels(count);
    for (const Tick& tick : axis.ticks(count, [](std::string_view) { return 2; }))
        labels[count - 1 - pixel_at(tick.position, count)] = tick.label;
    std::string text;
    for (int line = 0; line < count; ++line)
        text += fmt::format("{}{}\n", gutter_text(labels[line]), lines[line]);
    return text;
}

}  // namespace

Size terminal_plot_size(Size window, int channels, bool bare) {
    // The title, the caption, the time axis with its legend, and the prompt; then a line to name each panel.
    const int other_lines = bare ? 1 : 6 + (channels > 1 ? channels : 0);
    const int panel_lines = std::max((window.height - other_lines) / channels, 2);
    return {std::max(window.width - (bare ? 0 : gutter + 1), 16), 2 * panel_lines * channels};
}

std::string framed_in_terminal(const Labels& labels, int width,
                               const std::vector<std::vector<std::string>>& panels) {
    const int columns = gutter + width;
    std::string text = labels.title.empty() ? "" : printable(labels.title, columns) + '\n';
    // A single panel has no line for its name.
    const std::string name = panels.size() == 1 ? labels.name_of(0, 1) : "";
    text += printable(fmt::format("{}{}{}   {}", name, name.empty() ? "" : ": ", labels.y.title(),
                                  labels.full_caption()),
                      columns) +
            '\n';
    for (std::size_t i = 0; i < panels.size(); ++i) {
        if (panels.size() > 1)
            text += fmt::format("{:{}}{}\n", "", gutter, printable(labels.name_of(i, panels.size()), width));
        text += panel_text(panels[i], labels.y);
    }
    const AxisText axis = axis_text(labels.x, width, "┬");
    return text + fmt::format("{0:{1}}└{2}\n{0:{1}} {3}\n", "", gutter - 1, axis.rule, axis.labels);
}

std::string draw_in_terminal(const HeatMap& map, Size plot, bool bare) {
    const Canvas canvas = draw_bare(map, plot);
    if (bare) {
        std::string text;
        for (int y = 0; y < plot.height; y += 2) text += pixel_line(canvas, y) + '\n';
        return text;
    }
    std::vector<std::vector<std::string>> panels(map.grid.channels());
    for (int y = 0; y < plot.height; y += 2)
        panels[y * panels.size() / plot.height].push_back(pixel_line(canvas, y));
    return fmt::format("{}{:{}}{}\n", framed_in_terminal(map.labels, plot.width, panels), "", gutter,
                       legend_text(map.labels.x.title(), map.levels, map.colors, plot.width));
}

}  // namespace fftpipe::render
