#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace fftpipe::render {

enum class Scale { linear, log, mel };

/// Seconds and hertz get the prefix, or the clock notation, that suits their range. Degrees get right angles.
enum class Unit { seconds, hertz, other, degrees };

struct Tick {
    double position = 0;
    std::string label;
};

/// The room that a label needs along its axis, in the unit of the axis's length.
using LabelRoom = std::function<int(std::string_view)>;

struct PlotAxis {
    std::string name;  ///< with its unit, unless that is seconds or hertz
    Unit unit = Unit::other;
    double low = 0;  ///< below `high`; above 0 on a log scale, and not below 0 on a mel scale
    double high = 1;
    Scale scale = Scale::linear;

    /// 0 at `low` and 1 at `high`.
    double position(double value) const;
    /// The name, with the unit of the ticks' labels.
    std::string title() const;
    /// Round values in rising order: as many as fit an axis of this length.
    std::vector<Tick> ticks(int length, const LabelRoom& room) const;
};

/// The pixel or cell, of `length`, that shows a position.
int pixel_at(double position, int length);

/// Such as "44.1 kS/s" or "46 ms", to so many significant digits.
std::string quantity_text(double value, std::string_view unit, int digits = 6);
/// Such as "44.1 kHz".
std::string hertz_text(double hertz);

/// m:ss or h:mm:ss, of a time that is not negative.
std::string clock_label(double seconds, int decimals, bool with_hours);

}  // namespace fftpipe::render
