// Values over frequency as a line plot, with a panel for each channel: what psd and fft share.
#pragma once

#include <functional>

#include "commands/common/plot.hpp"
#include "render/line_plot.hpp"

namespace fftpipe {

/// A curve of any length, in rising frequency.
struct SpectrumPoints {
    std::size_t count = 0;
    std::function<double(std::size_t)> frequency;
    std::function<double(std::size_t)> value;
};

struct ValueScale {
    std::string title;
    bool decibels = true;
    /// The most decibels that a fitted scale spans.
    double depth = 160;
};

class SpectrumPlot {
public:
    /// A PNG, or with `terminal` text. Throws `UsageError` if `signal` has too many channels.
    SpectrumPlot(OutputFile file, const SourceInfo& signal, const PlotSettings& settings,
                 const render::PlotAxis& frequencies, bool terminal);

    /// Takes the next channel, and keeps no more of it than the pixels show. Returns that, for marks.
    render::Curve& add(const SpectrumPoints& points);
    /// Draws the channels, and starts anew. In a terminal the next plot replaces this one.
    void draw(const ValueScale& scale, const std::string& caption);
    void commit() { file_.commit(); }

private:
    render::PlotAxis value_axis(const ValueScale& scale);

    OutputFile file_;
    const PlotSettings settings_;
    const bool terminal_;
    const render::Size size_;
    render::Labels labels_;
    std::vector<render::Panel> panels_;
    /// An even sample of the values in view.
    std::vector<double> sample_;
    std::ptrdiff_t lines_drawn_ = 0;
};

}  // namespace fftpipe
