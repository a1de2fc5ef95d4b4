#include "render/canvas.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace fftpipe::render {

std::uint8_t Ramp::at(double share) const {
    return static_cast<std::uint8_t>(first + std::lround(std::clamp(share, 0.0, 1.0) * (count - 1)));
}

Canvas::Canvas(Size size) : size_(size), pixels_(static_cast<std::size_t>(size.width) * size.height) {}

Ramp Canvas::add_ramp(std::span<const Rgb> stops, int count) {
    const Ramp ramp{static_cast<int>(palette_.size()), count};
    assert(ramp.first + count <= 256);
    const std::vector<Rgb> colors = gradient(stops, count);
    palette_.insert(palette_.end(), colors.begin(), colors.end());
    return ramp;
}

void Canvas::fill(Rect area, std::uint8_t entry) {
    const int left = std::clamp(area.x, 0, size_.width);
    const int right = std::clamp(area.right(), left, size_.width);
    for (int y = std::max(area.y, 0); y < std::min(area.bottom(), size_.height); ++y) {
        std::fill(row(y) + left, row(y) + right, entry);
    }
}

void Canvas::cover(int x, int y, Ramp ramp, double share) {
    if (x < 0 || y < 0 || x >= size_.width || y >= size_.height) return;
    const std::uint8_t entry = ramp.at(share);
    if (entry == ramp.first) return;
    std::uint8_t& pixel = row(y)[x];
    pixel = ramp.contains(pixel) ? std::max(pixel, entry) : entry;
}

}  // namespace fftpipe::render
