#include "render/line_plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace fftpipe::render {
namespace {

constexpr std::array<Rgb, most_curves> line_colors{0xfbb43a, 0x5ab8f5, 0x62d98b, 0xf5719b,
                                                   0xb99cf7, 0xe8e8ee, 0xc9825a};
constexpr double faint_strength = 0.3;
constexpr int strips_per_pixel = 4;
constexpr double line_width = 1.25;  // five strips
constexpr int strips_per_side = 2;

/// The heights, in pixels, that a curve passes through within a narrow vertical strip.
struct Extent {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;

    void include(double from, double to) {
        low = std::min({low, from, to});
        high = std::max({high, from, to});
    }
};

/// Of the faint steps of a curve, or of the others.
std::vector<Extent> trace(const PlotAxis& x_axis, const PlotAxis& y_axis, Rect panel, const Curve& curve,
                          bool faint) {
    std::vector<Extent> strips(panel.width * strips_per_pixel);
    const auto count = static_cast<double>(strips.size());
    const auto height_of = [&](double y) {
        return std::clamp(y_axis.position(y), 0.0, 1.0) * (panel.height - 1) + 0.5;
    };
    for (std::size_t i = 0; i + 1 < curve.x.size(); ++i) {
        const double left = x_axis.position(curve.x[i]) * count;
        const double right = x_axis.position(curve.x[i + 1]) * count;
        if (!std::isfinite(left) || right <= std::max(left, 0.0) || left >= count ||
            std::isnan(curve.y[i] + curve.y[i + 1]))
            continue;
        if (faint != (!curve.faint.empty() && (curve.faint[i] || curve.faint[i + 1]))) continue;
        const auto height_at = [&](double place) {
            return std::lerp(height_of(curve.y[i]), height_of(curve.y[i + 1]),
                             std::clamp((place - left) / (right - left), 0.0, 1.0));
        };
        const auto end = static_cast<int>(std::ceil(std::min(right, count)));
        for (auto strip = static_cast<int>(std::max(left, 0.0)); strip < end; ++strip) {
            strips[strip].include(height_at(strip), height_at(strip + 1));
        }
    }
    return strips;
}

/// What a square pen covers in one strip as it follows the curve.
Extent stroke_in(const std::vector<Extent>& strips, int strip) {
    Extent stroke;
    const int last = std::min(strip + strips_per_side, static_cast<int>(strips.size()) - 1);
    for (int near = std::max(strip - strips_per_side, 0); near <= last; ++near) {
        stroke.low = std::min(stroke.low, strips[near].low - line_width / 2);
        stroke.high = std::max(stroke.high, strips[near].high + line_width / 2);
    }
    return stroke;
}

void draw_curve(Canvas& canvas, Rect panel, Ramp ramp, double strength, const std::vector<Extent>& strips) {
    std::vector<double> coverage(panel.height);
    for (int x = 0; x < panel.width; ++x) {
        std::fill(coverage.begin(), coverage.end(), 0);
        for (int strip = x * strips_per_pixel; strip < (x + 1) * strips_per_pixel; ++strip) {
            const Extent stroke = stroke_in(strips, strip);
            if (stroke.low > stroke.high) continue;
            for (int y = std::max(static_cast<int>(stroke.low), 0); y < panel.height && y < stroke.high;
                 ++y) {
                coverage[y] += std::min(stroke.high, y + 1.0) - std::max<double>(stroke.low, y);
            }
        }
        for (int y = 0; y < panel.height; ++y) {
            if (coverage[y] > 0)
                canvas.cover(panel.x + x, panel.bottom() - 1 - y, ramp,
                             strength * coverage[y] / strips_per_pixel);
        }
    }
}

void shade_beneath(Canvas& canvas, Rect panel, Ramp ramp, const std::vector<Extent>& strips) {
    for (int x = 0; x < panel.width; ++x) {
        const Extent& strip = strips[x * strips_per_pixel + strips_per_pixel / 2];
        for (int y = 0; strip.low <= strip.high && y < strip.low; ++y)
            canvas.cover(panel.x + x, panel.bottom() - 1 - y, ramp, faint_strength);
    }
}

/// Triangles that point down at their places, with labels that hide neither the curve nor each other.
class MarkPainter {
public:
    MarkPainter(Canvas& canvas, const Pen& pen, Rect panel, const std::vector<Extent>& strips)
        : canvas_(canvas), pen_(pen), panel_(panel), strips_(strips) {}

    void draw(const PlotAxis& x_axis, const PlotAxis& y_axis, const std::vector<Mark>& marks) {
        constexpr int size = 8;
        constexpr std::size_t most_labels = 100;
        for (const Mark& mark : marks) {
            const int x = panel_.x + pixel_at(x_axis.position(mark.x), panel_.width);
            const int tip = panel_.bottom() - 4 - pixel_at(y_axis.position(mark.y), panel_.height);
            const int top = std::max(tip - size, panel_.y + 4);
            for (int row = 0; row < size; ++row) {
                const int half = (size - row) / 2;
                canvas_.fill({x - half, top + row, 2 * half + 1, 1}, pen_.ramp.at(1));
            }
            taken_.push_back({x - size / 2, top, size + 1, size});
        }
        for (std::size_t i = 0; i < std::min(marks.size(), most_labels); ++i)
            label(taken_[i], marks[i].label);
    }

private:
    static constexpr int line = 16;

    bool is_free(Rect place) const {
        if (place.x < panel_.x || place.right() > panel_.right() || place.y < panel_.y) return false;
        const auto first = strips_.begin() + std::ptrdiff_t{place.x - panel_.x} * strips_per_pixel;
        const auto reaches = [&](const Extent& strip) {
            return strip.high > panel_.bottom() - place.bottom();
        };
        const auto meets = [&](Rect other) {
            return place.x < other.right() && other.x < place.right() && place.y < other.bottom() &&
                   other.y < place.bottom();
        };
        return std::none_of(first, first + std::ptrdiff_t{place.width} * strips_per_pixel, reaches) &&
               std::ranges::none_of(taken_, meets);
    }

    /// Beside the pointer, or else as low above it as there is room, with a line that leads there.
    void label(Rect pointer, const std::string& text) {
        // The margin keeps it from seeming to belong to the next pointer.
        const int width = pen_.width(text) + 16;
        for (int y = pointer.y + (pointer.height - line) / 2; y >= panel_.y; y -= line) {
            const Rect lead{pointer.x + pointer.width / 2, y + line / 2, 1,
                            std::max(pointer.y - y - line / 2, 0)};
            if (lead.height > 0 && !is_free(lead)) return;
            for (const bool right : {true, false}) {
                const Rect place{right ? pointer.right() : pointer.x - width, y, width, line};
                if (!is_free(place)) continue;
                canvas_.fill(lead, pen_.ramp.at(0.5));
                pen_.write(canvas_, text, right ? place.x + 2 : place.right() - 2, y + line / 2,
                           right ? Align::start : Align::end);
                taken_.insert(taken_.end(), {place, lead});
                return;
            }
        }
    }

    Canvas& canvas_;
    const Pen& pen_;
    const Rect panel_;
    const std::vector<Extent>& strips_;
    /// The pointers, and then the labels and their lines.
    std::vector<Rect> taken_;
};

}  // namespace

std::vector<std::pair<int, int>> rows_of_curve(const PlotAxis& x, const PlotAxis& y, Size dots,
                                               const Curve& curve) {
    const std::vector<Extent> strips = trace(x, y, {0, 0, dots.width, dots.height}, curve, false);
    std::vector<std::pair<int, int>> rows(dots.width, {dots.height, -1});
    for (std::size_t i = 0; i < strips.size(); ++i) {
        if (strips[i].low > strips[i].high) continue;
        auto& [lowest, highest] = rows[i / strips_per_pixel];
        lowest = std::min(lowest, curve.filled ? 0 : static_cast<int>(strips[i].low));
        highest = std::max(highest, static_cast<int>(strips[i].high));
    }
    return rows;
}

Canvas draw_line_plot(const Labels& labels, Size plot, const std::vector<Panel>& panels) {
    constexpr int right_margin = 36;
    Figure figure(labels, plot, static_cast<int>(panels.size()), right_margin);
    figure.draw_grid();
    std::vector<Ramp> ramps(panels.front().size());
    for (std::size_t i = 0; i < ramps.size(); ++i)
        ramps[i] = figure.canvas().add_ramp(std::array{paper_color, line_colors.at(i)}, 32);
    figure.draw_legend(labels.curves, ramps);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        const Rect area = figure.panels()[i];
        for (const bool faint : {true, false}) {
            for (std::size_t curve = 0; curve < ramps.size(); ++curve) {
                if (faint && panels[i][curve].faint.empty()) continue;
                const auto strips = trace(labels.x, labels.y_of(i), area, panels[i][curve], faint);
                if (panels[i][curve].filled) shade_beneath(figure.canvas(), area, ramps[curve], strips);
                draw_curve(figure.canvas(), area, ramps[curve], faint ? faint_strength : 1, strips);
                if (faint) continue;
                MarkPainter(figure.canvas(), figure.pen(), area, strips)
                    .draw(labels.x, labels.y_of(i), panels[i][curve].marks);
            }
        }
    }
    return std::move(figure.canvas());
}

}  // namespace fftpipe::render
