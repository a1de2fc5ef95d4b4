#include "commands/common/spectrum_plot.hpp"

#include <algorithm>
#include <cmath>

#include "render/png.hpp"
#include "render/terminal_plot.hpp"

namespace fftpipe {
namespace {

/// The first point whose frequency is not below `frequency`, or the last.
std::size_t first_point_from(const SpectrumPoints& points, double frequency) {
    std::size_t low = 0;
    for (std::size_t high = points.count - 1; low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (points.frequency(middle) < frequency) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/// Goes up by `lines` and clears each as it is written. Clearing all at once would flicker, and some
/// terminals would keep the old screen in their history.
std::string written_over(std::ptrdiff_t lines, const std::string& text) {
    std::string output = fmt::format("\x1b[{}F", lines);
    for (const char byte : text) {
        if (byte == '\n') output += "\x1b[K";
        output += byte;
    }
    return output + "\x1b[J";
}

}  // namespace

SpectrumPlot::SpectrumPlot(OutputFile file, const SourceInfo& signal, const PlotSettings& settings,
                           const render::PlotAxis& frequencies, bool terminal)
    : file_(std::move(file)),
      settings_(settings),
      terminal_(terminal),
      size_(plot_size(signal, settings)),
      labels_(labels_for(signal, settings)) {
    labels_.x = frequencies;
}

render::Curve& SpectrumPlot::add(const SpectrumPoints& points) {
    render::Curve& curve = panels_.emplace_back(1).front();
    const auto keep = [&](std::size_t index) {
        curve.x.push_back(points.frequency(index));
        curve.y.push_back(points.value(index));
    };
    // A point on either side of the view leads the line to its edges.
    std::size_t first = first_point_from(points, labels_.x.low);
    if (first > 0 && points.frequency(first) > labels_.x.low) --first;
    const std::size_t end = first_point_from(points, labels_.x.high) + 1;
    for (std::size_t i = first; i < end; i += (end - first) / 20000 + 1) sample_.push_back(points.value(i));

    // Of the points within an eighth of a pixel, only the lowest and the highest can be seen.
    const auto strip_of = [&](std::size_t index) {
        return std::floor(labels_.x.position(points.frequency(index)) * size_.width * 8);
    };
    while (first < end) {
        const double strip = strip_of(first);
        std::size_t lowest = first, highest = first;
        while (++first < end && strip_of(first) == strip) {
            if (points.value(first) < points.value(lowest)) lowest = first;
            if (points.value(first) > points.value(highest)) highest = first;
        }
        keep(std::min(lowest, highest));
        if (lowest != highest) keep(std::max(lowest, highest));
    }
    return curve;
}

/// Spans the values in view, but not the depths of a few nulls.
render::PlotAxis SpectrumPlot::value_axis(const ValueScale& scale) {
    std::ranges::sort(sample_);
    double highest = sample_.back();
    bool marked = false;
    for (const render::Panel& panel : panels_) {
        highest = std::max(highest, std::ranges::max(panel.front().y));
        marked = marked || !panel.front().marks.empty();
    }
    if (!scale.decibels) {
        return {scale.title, render::Unit::other, 1.05 * std::min(sample_.front(), 0.0),
                std::max(1.05 * highest, 1e-300)};
    }
    const double top = settings_.top.value_or(10 * std::ceil(highest / 10 + (marked ? 1 : 0.1)));
    const double bottom = 10 * std::floor(sample_[sample_.size() / 200] / 10 - 0.1);
    return {scale.title, render::Unit::other,
            top - settings_.range.value_or(std::min(top - bottom, scale.depth)), top};
}

void SpectrumPlot::draw(const ValueScale& scale, const std::string& caption) {
    labels_.caption = caption;
    labels_.y = value_axis(scale);
    if (terminal_) {
        const auto [columns, rows] = file_.terminal_size();
        const std::string text = render::plot_in_terminal(labels_, {columns, rows}, panels_);
        const bool replaces = lines_drawn_ > 0 && FileDestination(file_.path()).is_terminal();
        file_.write(replaces ? written_over(lines_drawn_, text) : text);
        lines_drawn_ = std::ranges::count(text, '\n');
    } else {
        file_.write(render::encode_png(render::draw_line_plot(labels_, size_, panels_)));
    }
    panels_.clear();
    sample_.clear();
}

}  // namespace fftpipe
