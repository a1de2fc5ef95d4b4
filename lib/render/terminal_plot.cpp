#include "render/terminal_plot.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "render/terminal.hpp"

namespace fftpipe::render {
namespace {

constexpr char32_t no_dots = U'\u2800';
/// The bit of each dot of a character, by column and from the top down.
constexpr std::array<std::array<char32_t, 4>, 2> dot_bits{
    {{0x01, 0x02, 0x04, 0x40}, {0x08, 0x10, 0x20, 0x80}}};

using Cells = std::vector<std::u32string>;

Cells dotted(const PlotAxis& x, const PlotAxis& y, Size size, const Curve& curve) {
    Cells cells(size.height, std::u32string(size.width, U' '));
    const auto rows = rows_of_curve(x, y, {2 * size.width, 4 * size.height}, curve);
    for (std::size_t column = 0; column < rows.size(); ++column) {
        for (int row = rows[column].first; row <= rows[column].second; ++row) {
            char32_t& cell = cells[size.height - 1 - row / 4][column / 2];
            cell = std::max(cell, no_dots) | dot_bits[column % 2][3 - row % 4];
        }
    }
    return cells;
}

/// A label goes beside its pointer, where nothing else is.
void put_marks(Cells& cells, const PlotAxis& x, const PlotAxis& y, Size size,
               const std::vector<Mark>& marks) {
    const auto place_of = [&](const Mark& mark) {
        return std::pair(pixel_at(x.position(mark.x), size.width),
                         std::max(size.height - 2 - pixel_at(y.position(mark.y), size.height), 0));
    };
    for (const Mark& mark : marks) cells[place_of(mark).second][place_of(mark).first] = U'▼';
    for (const Mark& mark : marks) {
        const auto [column, row] = place_of(mark);
        const std::u32string label = U' ' + printable_characters(mark.label) + U' ';
        const auto length = static_cast<int>(label.size());
        for (const int start : {column + 1, column - length}) {
            if (start < 0 || cells[row].substr(start, length) != std::u32string(length, U' ')) continue;
            cells[row].replace(start, length, label);
            break;
        }
    }
}

std::string as_line(const std::u32string& characters, int columns) {
    const std::u8string text = std::filesystem::path(characters.substr(0, columns)).u8string();
    return std::string(text.begin(), text.end()) + '\n';
}

std::u32string in_margin(const std::string& label, int margin) {
    const std::u32string characters = printable_characters(label).substr(0, margin - 1);
    return std::u32string(margin - 1 - characters.size(), U' ') + characters;
}

}  // namespace

std::string plot_in_terminal(const Labels& labels, Size window, const std::vector<Panel>& panels) {
    constexpr int margin = 10;
    const Size plot =
        terminal_plot_size({window.width, window.height - 1}, static_cast<int>(panels.size()), false);
    const Size size{plot.width, plot.height / 2 / static_cast<int>(panels.size())};
    const int columns = margin + size.width;
    std::string text;
    for (const std::string& heading : {labels.title, labels.caption, labels.y.title()})
        text += heading.empty() ? "" : as_line(printable_characters(heading), columns);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        if (panels.size() > 1) text += "Channel " + std::to_string(i + 1) + '\n';
        Cells cells = dotted(labels.x, labels.y, size, panels[i].front());
        put_marks(cells, labels.x, labels.y, size, panels[i].front().marks);
        std::vector<std::u32string> margins(size.height, in_margin("", margin) + U'│');
        for (const Tick& tick : labels.y.ticks(size.height, [](std::string_view) { return 2; }))
            margins[size.height - 1 - pixel_at(tick.position, size.height)] =
                in_margin(tick.label, margin) + U'┤';
        for (int row = 0; row < size.height; ++row) text += as_line(margins[row] + cells[row], columns);
    }
    std::u32string rule = in_margin("", margin) + U'└' + std::u32string(size.width, U'─');
    std::u32string numbers(columns, U' ');
    for (const Tick& tick :
         labels.x.ticks(size.width, [](std::string_view label) { return std::ssize(label) + 4; })) {
        const int column = margin + pixel_at(tick.position, size.width);
        const std::u32string label = printable_characters(tick.label);
        const auto length = static_cast<int>(label.size());
        rule[column] = U'┬';
        numbers.replace(std::max(std::min(column - length / 2, columns - length), 0), length, label);
    }
    return text + as_line(rule, columns) + as_line(numbers, columns) +
           as_line(std::u32string(margin, U' ') + printable_characters(labels.x.title()), columns);
}

}  // namespace fftpipe::render
