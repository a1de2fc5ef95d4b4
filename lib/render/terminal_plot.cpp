#include "render/terminal_plot.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "render/terminal.hpp"
#include "render/terminal_text.hpp"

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

}  // namespace

std::string plot_in_terminal(const Labels& labels, Size window, const std::vector<Panel>& panels) {
    const auto count = static_cast<int>(panels.size());
    const Size plot = terminal_plot_size(window, count, false);
    const Size size{plot.width, plot.height / 2 / count};
    std::vector<std::vector<std::string>> lines;
    for (const Panel& panel : panels) {
        Cells cells = dotted(labels.x, labels.y, size, panel.front());
        put_marks(cells, labels.x, labels.y, size, panel.front().marks);
        lines.emplace_back();
        for (const std::u32string& row : cells) {
            const std::u8string text = std::filesystem::path(row).u8string();
            lines.back().emplace_back(text.begin(), text.end());
        }
    }
    return framed_in_terminal(labels, plot.width, lines) + std::string(gutter, ' ') +
           printable(labels.x.title(), plot.width) + '\n';
}

}  // namespace fftpipe::render
