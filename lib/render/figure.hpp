// What surrounds the data in every PNG: the heading, the panels' frames, and the axes.
#pragma once

#include <string>
#include <vector>

#include "render/canvas.hpp"
#include "render/plot_axis.hpp"
#include "render/text.hpp"

namespace fftpipe::render {

struct Labels {
    std::string title;
    std::string caption;
    PlotAxis x;
    /// Of all panels, which are then channels.
    PlotAxis y;
    /// In its place, one for each panel.
    std::vector<PlotAxis> panels;
    /// What the curves of a panel stand for, where it has several.
    std::vector<std::string> curves;
    /// The input's name, which leads the caption.
    std::string source;
    /// Of the channels, where the input names them.
    std::vector<std::string> channel_names;

    std::string full_caption() const { return source.empty() ? caption : source + "  ·  " + caption; }
    /// What stands above one of `count` panels, if anything.
    std::string name_of(std::size_t panel, std::size_t count) const;
    const PlotAxis& y_of(std::size_t panel) const { return panels.empty() ? y : panels[panel]; }
};

constexpr Rgb paper_color = 0x121217;

/// The panels that share a plot area's height, from the top down, with `gap` added between them.
std::vector<Rect> stacked_panels(Rect area, int count, int gap);

class Figure {
public:
    /// The panels together are as large as `plot`. They are left for the caller to fill.
    Figure(const Labels& labels, Size plot, int panel_count, int right_margin);

    Canvas& canvas() { return canvas_; }
    const Pen& pen() const { return pen_; }
    const std::vector<Rect>& panels() const { return panels_; }

    /// Faint lines at the ticks.
    void draw_grid();
    /// The names in their colours, in a line below the first panel.
    void draw_legend(const std::vector<std::string>& names, const std::vector<Ramp>& colors);
    /// In the right margin, which needs `color_bar_margin`.
    void draw_color_bar(Ramp colors, const PlotAxis& levels);

    static int color_bar_margin(const PlotAxis& levels);
    /// The palette's entries that the figure leaves free.
    static constexpr int free_colors = 232;

private:
    void draw_heading(const Labels& labels);
    void draw_frame(Rect inside);
    void draw_x_axis(const PlotAxis& axis);
    /// Ticks and labels on the left of `area`, or with `Align::start` on its right.
    void draw_y_ticks(const std::vector<Tick>& ticks, Rect area, Align align);

    std::vector<Tick> x_ticks_;
    /// Of each panel.
    std::vector<std::vector<Tick>> y_ticks_;
    std::vector<Rect> panels_;
    Canvas canvas_;
    Pen pen_;
};

}  // namespace fftpipe::render
