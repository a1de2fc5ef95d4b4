#include "render/figure.hpp"

#include <algorithm>
#include <array>

#include <spdlog/fmt/fmt.h>

namespace fftpipe::render {
namespace {

constexpr std::array<Rgb, 2> ink_stops{paper_color, 0xf2f2f5};
constexpr int padding = 16;
constexpr int tick_length = 5;
constexpr int label_offset = tick_length + 5;
constexpr int line_height = 24;
constexpr int bottom_margin = 56;
constexpr int color_bar_offset = 20;
constexpr double frame_strength = 0.35;
constexpr double grid_strength = 0.1;
constexpr double remark_strength = 0.68;

std::vector<Tick> vertical_ticks(const PlotAxis& axis, int height) {
    return axis.ticks(height, [&](std::string_view) { return std::clamp(height / 10, 22, 36); });
}

int row_of(const Tick& tick, Rect area) {
    return area.bottom() - 1 - pixel_at(tick.position, area.height);
}

int column_of(const Tick& tick, Rect area) {
    return area.x + pixel_at(tick.position, area.width);
}

std::vector<std::vector<Tick>> ticks_of_panels(const Labels& labels, int height, int count) {
    std::vector<std::vector<Tick>> ticks(count);
    for (int panel = 0; panel < count; ++panel)
        ticks[panel] = vertical_ticks(labels.y_of(panel), height / count);
    return ticks;
}

Rect plot_area(const Labels& labels, Size plot, const std::vector<std::vector<Tick>>& y_ticks) {
    int widest = 0;
    for (const std::vector<Tick>& ticks : y_ticks) {
        for (const Tick& tick : ticks) widest = std::max(widest, Pen{}.width(tick.label));
    }
    const int left = padding + line_height + widest + label_offset;
    const int top = padding + line_height * (labels.title.empty() ? 1 : 2);
    return {left, top, plot.width, plot.height};
}

}  // namespace

std::string Labels::name_of(std::size_t panel, std::size_t count) const {
    if (!panels.empty()) return "";
    if (channel_names.size() == count) return channel_names[panel];
    return count > 1 ? fmt::format("Channel {}", panel + 1) : "";
}

std::vector<Rect> stacked_panels(Rect area, int count, int gap) {
    std::vector<Rect> panels;
    for (int i = 0; i < count; ++i) {
        const int top = area.height * i / count;
        panels.push_back({area.x, area.y + top + gap * i, area.width, area.height * (i + 1) / count - top});
    }
    return panels;
}

Figure::Figure(const Labels& labels, Size plot, int panel_count, int right_margin)
    : x_ticks_(labels.x.ticks(plot.width, [](std::string_view label) { return Pen{}.width(label) + 54; })),
      y_ticks_(ticks_of_panels(labels, plot.height, panel_count)),
      panels_(stacked_panels(plot_area(labels, plot, y_ticks_), panel_count, line_height + 4)),
      canvas_({panels_.back().right() + right_margin, panels_.back().bottom() + bottom_margin}),
      pen_{.ramp = canvas_.add_ramp(ink_stops, 256 - free_colors), .strength = 0.88} {
    draw_heading(labels);
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        draw_frame(panels_[i]);
        draw_y_ticks(y_ticks_[i], panels_[i], Align::end);
        if (!labels.panels.empty())
            pen_.write_upwards(canvas_, labels.panels[i].title(), padding + 4,
                               panels_[i].y + panels_[i].height / 2);
    }
    draw_x_axis(labels.x);
    if (!labels.panels.empty()) return;
    pen_.write_upwards(canvas_, labels.y.title(), padding + 4,
                       (panels_.front().y + panels_.back().bottom()) / 2);
}

void Figure::draw_heading(const Labels& labels) {
    const Rect top = panels_.front();
    const Pen title_pen{.ramp = pen_.ramp, .size = 17};
    title_pen.write(canvas_, labels.title, top.x, padding + 8, Align::start,
                    canvas_.size().width - top.x - padding);

    const auto above = [](Rect panel) { return panel.y - line_height / 2 - 1; };
    int taken = 0;
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        const std::string name = labels.name_of(i, panels_.size());
        const int room = i == 0 ? top.width / 2 : top.width;
        pen_.write(canvas_, name, top.x, above(panels_[i]), Align::start, room);
        if (i == 0 && !name.empty()) taken = std::min(pen_.width(name), room) + padding;
    }
    const Pen caption_pen{.ramp = pen_.ramp, .strength = remark_strength};
    caption_pen.write(canvas_, labels.full_caption(), top.right(), above(top), Align::end, top.width - taken);
}

void Figure::draw_frame(Rect inside) {
    const std::uint8_t line = pen_.ramp.at(frame_strength);
    for (const int y : {inside.y - 1, inside.bottom()})
        canvas_.fill({inside.x - 1, y, inside.width + 2, 1}, line);
    for (const int x : {inside.x - 1, inside.right()}) canvas_.fill({x, inside.y, 1, inside.height}, line);
}

void Figure::draw_x_axis(const PlotAxis& axis) {
    const Rect last = panels_.back();
    for (const Tick& tick : x_ticks_) {
        const int x = column_of(tick, last);
        for (const Rect& panel : panels_) {
            canvas_.fill({x, panel.bottom() + 1, 1, tick_length}, pen_.ramp.at(remark_strength));
        }
        pen_.write(canvas_, tick.label, x, last.bottom() + label_offset + 6, Align::middle);
    }
    pen_.write(canvas_, axis.title(), last.x + last.width / 2, canvas_.size().height - padding - 2,
               Align::middle);
}

void Figure::draw_y_ticks(const std::vector<Tick>& ticks, Rect area, Align align) {
    const bool on_left = align == Align::end;
    for (const Tick& tick : ticks) {
        const int y = row_of(tick, area);
        canvas_.fill({on_left ? area.x - 1 - tick_length : area.right() + 1, y, tick_length, 1},
                     pen_.ramp.at(remark_strength));
        pen_.write(canvas_, tick.label, on_left ? area.x - label_offset : area.right() + label_offset, y,
                   align);
    }
}

void Figure::draw_grid() {
    const std::uint8_t line = pen_.ramp.at(grid_strength);
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        const Rect panel = panels_[i];
        for (const Tick& tick : x_ticks_)
            canvas_.fill({column_of(tick, panel), panel.y, 1, panel.height}, line);
        for (const Tick& tick : y_ticks_[i])
            canvas_.fill({panel.x, row_of(tick, panel), panel.width, 1}, line);
    }
}

void Figure::draw_legend(const std::vector<std::string>& names, const std::vector<Ramp>& colors) {
    const Rect top = panels_.front();
    int x = top.x;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Pen pen{.ramp = colors[i]};
        pen.write(canvas_, names[i], x, top.bottom() + tick_length + line_height / 2 - 1, Align::start);
        x += pen.width(names[i]) + padding;
    }
}

int Figure::color_bar_margin(const PlotAxis& levels) {
    return std::max(92, color_bar_offset + Pen{}.width(levels.title()) + padding / 2);
}

void Figure::draw_color_bar(Ramp colors, const PlotAxis& levels) {
    const Rect top = panels_.front();
    const Rect bar{top.right() + color_bar_offset, top.y, 14, std::min(panels_.back().bottom() - top.y, 720)};
    for (int y = 0; y < bar.height; ++y) {
        canvas_.fill({bar.x, bar.y + y, bar.width, 1}, colors.at(1 - (y + 0.5) / bar.height));
    }
    draw_frame(bar);
    draw_y_ticks(vertical_ticks(levels, bar.height), bar, Align::start);
    pen_.write(canvas_, levels.title(), bar.x - 1, bar.y - 18, Align::start);
}

}  // namespace fftpipe::render
