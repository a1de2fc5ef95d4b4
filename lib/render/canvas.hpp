// Pictures are indexed: a byte a pixel is a third of RGB to draw and to compress, and a plot needs only a
// few gradients.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "render/colors.hpp"

namespace fftpipe::render {

struct Size {
    int width = 0;
    int height = 0;
};

struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    int right() const { return x + width; }
    int bottom() const { return y + height; }
};

/// A gradient's run of palette entries.
struct Ramp {
    int first = 0;
    int count = 0;

    /// The entry nearest to `share`, which runs from 0 to 1.
    std::uint8_t at(double share) const;
    bool contains(int entry) const { return entry >= first && entry < first + count; }
};

class Canvas {
public:
    /// All pixels start as the first colour of the first ramp.
    explicit Canvas(Size size);

    /// The palette holds 256 colours in all.
    Ramp add_ramp(std::span<const Rgb> stops, int count);

    /// Clips to the canvas.
    void fill(Rect area, std::uint8_t entry);
    /// Draws a pixel that is covered by `share`, unless the same ramp already covers it more. Clips.
    void cover(int x, int y, Ramp ramp, double share);

    Size size() const { return size_; }
    const std::vector<Rgb>& palette() const { return palette_; }
    Rgb color(int x, int y) const { return palette_[row(y)[x]]; }
    std::uint8_t* row(int y) { return &pixels_[static_cast<std::size_t>(y) * size_.width]; }
    const std::uint8_t* row(int y) const { return &pixels_[static_cast<std::size_t>(y) * size_.width]; }

private:
    Size size_;
    std::vector<Rgb> palette_;
    std::vector<std::uint8_t> pixels_;
};

}  // namespace fftpipe::render
