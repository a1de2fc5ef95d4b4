// Averages as line plots.
#pragma once

#include "commands/common/spectrum_plot.hpp"
#include "commands/psd/level_readout.hpp"

namespace fftpipe {

class PsdPlot final : public Readout {
public:
    PsdPlot(OutputFile file, const Welch& welch);

    /// `marks` has those of each channel, or nothing.
    void draw(const Average& average, std::vector<std::vector<render::Mark>> marks);
    void take(const Average& average) override { draw(average, {}); }
    void finish(const ArrayInfo&) override { plot_.commit(); }

private:
    const Welch welch_;
    const LevelScale scale_;
    SpectrumPlot plot_;
};

}  // namespace fftpipe
