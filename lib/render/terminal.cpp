#include "render/terminal.hpp"

#include <algorithm>
#include <filesystem>

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

namespace fftpipe::render {
namespace {

constexpr int gutter = 10;  // a label and the axis line
constexpr int foreground_layer = 38;
constexpr int background_layer = 48;
constexpr std::string_view reset = "\x1b[0m";

int columns_of(std::string_view text) {
    return static_cast<int>(printable_characters(text).size());
}

/// A line of at most `columns` characters, none of which controls the terminal.
std::string plain_line(std::string_view text, int columns) {
    const std::u8string line =
        std::filesystem::path(printable_characters(text).substr(0, columns)).u8string();
    return std::string(line.begin(), line.end()) + '\n';
}

std::string color_code(int layer, Rgb color) {
    return fmt::format("\x1b[{};2;{};{};{}m", layer, red(color), green(color), blue(color));
}

std::string pixel_line(const Canvas& canvas, int y) {
    std::string line;
    for (int x = 0; x < canvas.size().width; ++x) {
        for (const auto& [layer, row] :
             {std::pair{foreground_layer, y}, std::pair{background_layer, y + 1}}) {
            if (x == 0 || canvas.color(x, row) != canvas.color(x - 1, row))
                line += color_code(layer, canvas.color(x, row));
        }
        line += "▀";
    }
    return line.append(reset) + '\n';
}

std::string panel_lines(const Canvas& canvas, Rect panel, const PlotAxis& axis) {
    const int lines = panel.height / 2;
    std::vector<std::string> labels(lines);
    for (const Tick& tick : axis.ticks(lines, [](std::string_view) { return 2; })) {
        labels[lines - 1 - pixel_at(tick.position, lines)] = tick.label;
    }
    std::string text;
    for (int line = 0; line < lines; ++line) {
        text += fmt::format("{:>{}.{}}{}", labels[line], gutter - 1, gutter - 1,
                            labels[line].empty() ? "│" : "┤");
        text += pixel_line(canvas, panel.y + 2 * line);
    }
    return text;
}

std::string time_axis_lines(const PlotAxis& axis, int width) {
    std::vector<std::string_view> rule(width, "─");
    std::string labels;
    for (const Tick& tick : axis.ticks(width, [](std::string_view label) { return columns_of(label) + 4; })) {
        const int column = pixel_at(tick.position, width);
        const int length = columns_of(tick.label);
        const int start = gutter + std::min(column - length / 2, width - length);
        rule[column] = "┬";
        labels += std::string(std::max(start - columns_of(labels), 1), ' ') + tick.label;
    }
    return fmt::format("{:{}}└{}\n{}\n", "", gutter - 1, fmt::join(rule, ""), labels);
}

std::string legend_line(const HeatMap& map, int width) {
    const std::string low = fmt::format("{:g} ", map.levels.low);
    const std::string high = fmt::format(" {:g} {}", map.levels.high, map.levels.title());
    const std::string title = map.labels.x.title();
    const int room = width - columns_of(title) - columns_of(low) - columns_of(high);
    const int bar = std::clamp(room - 2, 2, 24);
    std::string line = std::string(gutter, ' ') + title + std::string(std::max(room - bar, 1), ' ') + low;
    for (const Rgb color : gradient(map.colors, bar)) line += color_code(background_layer, color) + ' ';
    return line.append(reset) + high + '\n';
}

}  // namespace

Size terminal_plot_size(Size window, int channels, bool bare) {
    // The title, the caption, the time axis with its legend, and the prompt; then a line to name each panel.
    const int other_lines = bare ? 1 : 6 + (channels > 1 ? channels : 0);
    const int panel_lines = std::max((window.height - other_lines) / channels, 2);
    return {std::max(window.width - (bare ? 0 : gutter + 1), 16), 2 * panel_lines * channels};
}

std::string draw_in_terminal(const HeatMap& map, Size plot, bool bare) {
    const Canvas canvas = draw_bare(map, plot);
    std::string text;
    if (bare) {
        for (int y = 0; y < plot.height; y += 2) text += pixel_line(canvas, y);
        return text;
    }
    const int columns = gutter + plot.width;
    if (!map.labels.title.empty()) text += plain_line(map.labels.title, columns);
    text += plain_line(fmt::format("{}   {}", map.labels.y.title(), map.labels.caption), columns);
    const std::vector<Rect> panels = stacked_panels({0, 0, plot.width, plot.height}, map.grid.channels(), 0);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        if (panels.size() > 1) text += fmt::format("{:{}}Channel {}\n", "", gutter, i + 1);
        text += panel_lines(canvas, panels[i], map.labels.y);
    }
    return text + time_axis_lines(map.labels.x, plot.width) + legend_line(map, plot.width);
}

}  // namespace fftpipe::render
