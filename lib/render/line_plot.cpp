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

}  // namespace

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
                draw_curve(figure.canvas(), area, ramps[curve], faint ? faint_strength : 1,
                           trace(labels.x, labels.y_of(i), area, panels[i][curve], faint));
            }
        }
    }
    return std::move(figure.canvas());
}

}  // namespace fftpipe::render
