// Spectra as lines of a terminal that scroll down from a fixed frequency axis. A character is two pixels
// wide, and the channels lie side by side. It only makes the text, for a screen on which lines do not wrap.
#pragma once

#include <deque>
#include <functional>

#include "render/heat_map.hpp"

namespace fftpipe::render {

struct WaterfallStyle {
    /// Its x axis has the frequencies.
    Labels labels;
    /// As `LevelGrid` takes them.
    std::vector<double> bin_positions;
    int channels = 1;
    std::span<const Rgb> colors;
    /// The scale that suits one row. The one in use only widens, so that a colour keeps its meaning.
    std::function<PlotAxis(const LevelGrid&)> scale_for;
    /// As in `HeatMap`.
    double gain = 0;
    /// From a time label to the next, or 0 for none.
    double label_seconds = 0;
    bool bare = false;
};

struct WaterfallRow {
    /// Channel by channel.
    std::vector<double> powers;
    /// When it ends.
    double seconds = 0;
};

class Waterfall {
public:
    explicit Waterfall(WaterfallStyle style) : style_(std::move(style)) {}

    /// Draws everything anew in a window of so many characters. It comes first.
    std::string draw(Size window);
    /// Puts a row at the top.
    std::string add(WaterfallRow row);

private:
    struct Line {
        std::vector<double> powers;
        std::string label;
    };

    int panel_width() const;
    std::vector<std::string> heading() const;
    std::string label_for(double seconds);
    LevelGrid grid_of(const Line& line) const;
    /// Returns whether the scale has changed.
    bool widen_scale(const LevelGrid& grid);
    std::string text_of(const LevelGrid& grid, const std::string& label) const;
    std::string footer() const;

    const WaterfallStyle style_;
    Size window_;
    /// The lines that scroll, counted from 1.
    int top_ = 1;
    int bottom_ = 1;
    std::optional<PlotAxis> levels_;
    std::optional<double> labelled_time_;
    std::deque<Line> lines_;  ///< the latest first
};

}  // namespace fftpipe::render
