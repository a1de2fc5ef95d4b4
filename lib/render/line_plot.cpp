#include "render/line_plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace fftpipe::render {
namespace {

constexpr std::array<Rgb, 2> line_stops{paper_color, 0xfbb43a};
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

std::vector<Extent> trace(const Labels& labels, Rect panel, const std::vector<double>& x,
                          const std::vector<double>& y) {
    std::vector<Extent> strips(panel.width * strips_per_pixel);
    const auto count = static_cast<double>(strips.size());
    const auto height_of = [&](std::size_t i) {
        return std::clamp(labels.y.position(y[i]), 0.0, 1.0) * (panel.height - 1) + 0.5;
    };
    for (std::size_t i = 0; i + 1 < x.size(); ++i) {
        const double left = labels.x.position(x[i]) * count;
        const double right = labels.x.position(x[i + 1]) * count;
        if (!std::isfinite(left) || right <= 0 || left >= count) continue;
        const auto height_at = [&](double place) {
            return std::lerp(height_of(i), height_of(i + 1),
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

void draw_curve(Canvas& canvas, Rect panel, Ramp ramp, const std::vector<Extent>& strips) {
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
                canvas.cover(panel.x + x, panel.bottom() - 1 - y, ramp, coverage[y] / strips_per_pixel);
        }
    }
}

}  // namespace

Canvas draw_line_plot(const Labels& labels, Size plot, const std::vector<double>& x,
                      const std::vector<std::vector<double>>& series) {
    constexpr int right_margin = 36;
    Figure figure(labels, plot, static_cast<int>(series.size()), right_margin);
    figure.draw_grid();
    const Ramp ramp = figure.canvas().add_ramp(line_stops, 32);
    for (std::size_t i = 0; i < series.size(); ++i) {
        const Rect panel = figure.panels()[i];
        draw_curve(figure.canvas(), panel, ramp, trace(labels, panel, x, series[i]));
    }
    return std::move(figure.canvas());
}

}  // namespace fftpipe::render
