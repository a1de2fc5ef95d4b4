#include "render/waterfall.hpp"

#include <algorithm>
#include <cmath>

#include <spdlog/fmt/fmt.h>

#include "render/terminal_text.hpp"

namespace fftpipe::render {
namespace {

/// Enough to fill a window that has grown.
constexpr std::size_t kept_lines = 200;

std::string at_line(int line) {
    return fmt::format("\x1b[{}H", line);
}

}  // namespace

std::string Waterfall::draw(Size window) {
    window_ = window;
    const std::vector<std::string> above = heading();
    top_ = static_cast<int>(above.size()) + 1;
    bottom_ = std::max(window.height - 1, top_);
    std::string text = fmt::format("\x1b[{};{}r", top_, bottom_);
    for (int line = 1; line <= bottom_; ++line) {
        text += at_line(line) + "\x1b[K";
        if (line < top_) {
            text += above[line - 1];
        } else if (const std::size_t age = line - top_; age < lines_.size()) {
            text += text_of(grid_of(lines_[age]), lines_[age].label);
        }
    }
    return text + footer();
}

std::string Waterfall::add(WaterfallRow row) {
    lines_.push_front({std::move(row.powers), label_for(row.seconds)});
    if (lines_.size() > kept_lines) lines_.pop_back();
    const LevelGrid grid = grid_of(lines_.front());
    if (widen_scale(grid)) return draw(window_);
    // A reverse line feed at the top of the region scrolls that down.
    return fmt::format("{}\x1bM{}{}", at_line(top_), text_of(grid, lines_.front().label), footer());
}

/// Each panel is followed by a blank column.
int Waterfall::panel_width() const {
    return std::max((window_.width - (style_.bare ? 0 : gutter)) / style_.channels - 1, 1);
}

std::vector<std::string> Waterfall::heading() const {
    const Labels& labels = style_.labels;
    if (style_.bare) return {};
    const AxisText axis = axis_text(labels.x, panel_width(), "┴");
    std::string names(gutter, ' ');
    std::string numbers = names;
    std::string rule = fmt::format("{:{}}┌", "", gutter - 1);
    for (int channel = 0; channel < style_.channels; ++channel) {
        names += fmt::format("{:{}} ", printable(labels.name_of(channel, style_.channels), panel_width()),
                             panel_width());
        numbers += axis.labels + ' ';
        rule += axis.rule + ' ';
    }
    std::vector<std::string> lines{printable(labels.title, window_.width),
                                   printable(labels.full_caption(), window_.width), names, numbers, rule};
    std::erase_if(lines, [](const std::string& line) { return line.find_first_not_of(' ') == line.npos; });
    // A low window keeps room for two rows.
    const std::ptrdiff_t surplus = std::ssize(lines) - std::max(window_.height - 3, 0);
    if (surplus > 0) lines.erase(lines.begin(), lines.begin() + surplus);
    return lines;
}

std::string Waterfall::label_for(double seconds) {
    if (style_.label_seconds == 0) return "";
    const double time = std::floor(seconds / style_.label_seconds) * style_.label_seconds;
    if (std::exchange(labelled_time_, time) == time || time < 0) return "";
    return clock_label(std::floor(seconds), 0, seconds >= 3600);
}

LevelGrid Waterfall::grid_of(const Line& line) const {
    LevelGrid grid(style_.bin_positions, style_.channels, {1, 2 * panel_width()});
    grid.add<double>(line.powers, 1);
    return grid;
}

bool Waterfall::widen_scale(const LevelGrid& grid) {
    PlotAxis wanted = style_.scale_for(grid);
    if (levels_) {
        // Silence says nothing of the levels to come.
        if (grid.peak() == 0) return false;
        const double widest = std::max(widest_range, wanted.high - wanted.low);
        wanted.high = std::max(wanted.high, levels_->high);
        wanted.low = std::max(std::min(wanted.low, levels_->low), wanted.high - widest);
        if (wanted.low == levels_->low && wanted.high == levels_->high) return false;
    }
    levels_ = wanted;
    return true;
}

std::string Waterfall::text_of(const LevelGrid& grid, const std::string& label) const {
    const int pixels = 2 * panel_width();
    const Canvas column =
        draw_bare({grid, {}, levels_.value_or(PlotAxis{}), style_.colors, 0, 1, style_.gain},
                  {1, pixels * style_.channels});
    std::string text = style_.bare ? "" : gutter_text(label);
    for (int channel = 0; channel < style_.channels; ++channel) {
        const int lowest = (channel + 1) * pixels - 1;
        text += half_blocks("▌", panel_width(), [&](int x) {
            return std::pair(column.color(0, lowest - 2 * x), column.color(0, lowest - 2 * x - 1));
        });
        text += ' ';
    }
    return text;
}

/// The cursor stays here, so that what other programs or keys print scrolls nothing, and is soon drawn over.
std::string Waterfall::footer() const {
    std::string text = at_line(window_.height) + "\x1b[K";
    if (style_.bare || !levels_) return text;
    return fmt::format(
        "{}{:{}}{}\r", text, "", gutter,
        legend_text(style_.labels.x.title(), *levels_, style_.colors, window_.width - gutter - 1));
}

}  // namespace fftpipe::render
