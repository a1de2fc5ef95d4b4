#include "render/terminal_text.hpp"

#include <algorithm>

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include "core/printable.hpp"

namespace fftpipe::render {
namespace {

constexpr int foreground_layer = 38;
constexpr int background_layer = 48;
constexpr std::string_view usual_colors = "\x1b[0m";

int columns_of(std::string_view text) {
    return static_cast<int>(printable_characters(text).size());
}

std::string color_code(int layer, Rgb color) {
    return fmt::format("\x1b[{};2;{};{};{}m", layer, red(color), green(color), blue(color));
}

}  // namespace

std::string gutter_text(std::string_view label) {
    return fmt::format("{:>{}.{}}{}", label, gutter - 1, gutter - 1, label.empty() ? "│" : "┤");
}

std::string half_blocks(std::string_view block, int count,
                        const std::function<std::pair<Rgb, Rgb>(int)>& colors) {
    std::string text;
    std::pair<Rgb, Rgb> before;
    for (int x = 0; x < count; ++x) {
        const std::pair<Rgb, Rgb> now = colors(x);
        if (x == 0 || now.first != before.first) text += color_code(foreground_layer, now.first);
        if (x == 0 || now.second != before.second) text += color_code(background_layer, now.second);
        text += block;
        before = now;
    }
    return text.append(usual_colors);
}

AxisText axis_text(const PlotAxis& axis, int width, std::string_view tick_mark) {
    std::vector<std::string_view> rule(width, "─");
    std::string labels;
    for (const Tick& tick : axis.ticks(width, [](std::string_view label) { return columns_of(label) + 4; })) {
        const int column = pixel_at(tick.position, width);
        const int length = columns_of(tick.label);
        const int gap = std::max(std::min(column - length / 2, width - length), 0) - columns_of(labels);
        if (length > width || (gap < 1 && !labels.empty())) continue;
        rule[column] = tick_mark;
        labels.append(gap, ' ').append(tick.label);
    }
    return {fmt::to_string(fmt::join(rule, "")), labels.append(width - columns_of(labels), ' ')};
}

std::string legend_text(const std::string& title, const PlotAxis& levels, std::span<const Rgb> colors,
                        int width) {
    const std::string low = fmt::format("{:g} ", levels.low);
    const std::string high = fmt::format(" {:g} {}", levels.high, printable(levels.title()));
    const int room = width - columns_of(title) - columns_of(low) - columns_of(high);
    const int bar = std::clamp(room - 2, 2, 24);
    std::string text = fmt::format("{}{:{}}{}", title, "", std::max(room - bar, 1), low);
    for (const Rgb color : gradient(colors, bar)) text += color_code(background_layer, color) + ' ';
    return text.append(usual_colors) + high;
}

}  // namespace fftpipe::render
