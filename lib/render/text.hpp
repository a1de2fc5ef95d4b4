#pragma once

#include <string>
#include <string_view>

#include "core/printable.hpp"
#include "render/canvas.hpp"

namespace fftpipe::render {

enum class Align { start, middle, end };

/// Anti-aliased text in the embedded font.
struct Pen {
    Ramp ramp;
    int size = 13;        ///< of an em, in pixels
    double strength = 1;  ///< how far along the ramp a fully covered pixel lies

    int width(std::string_view text) const;
    /// The capitals are centred on `y`. Text wider than `room` ends in an ellipsis.
    void write(Canvas& canvas, std::string_view text, int x, int y, Align align, int room = 1 << 20) const;
    /// Writes from the bottom up, centred on the point.
    void write_upwards(Canvas& canvas, std::string_view text, int x, int y) const;
};

}  // namespace fftpipe::render
