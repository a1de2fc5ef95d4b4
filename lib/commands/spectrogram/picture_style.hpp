// The axes and the colours of a spectrogram: what a picture and a waterfall share.
#pragma once

#include "commands/common/plot.hpp"
#include "commands/spectrogram/spectrogram.hpp"
#include "render/heat_map.hpp"

namespace fftpipe {

render::PlotAxis picture_frequencies(const SourceInfo& signal, const SpectrogramRequest& request);

/// Powers in which a sine of amplitude 1 reads 1, as {pooled frame, channel, bin or band}. The caller pools
/// them and opens the output.
Task begin_picture_task(View signal, const Framing& framing, const SpectrogramRequest& request,
                        const TaskSetup& setup);

/// Where the bins or bands of that task lie on `axis`.
std::vector<double> bin_positions(const Task& task, const render::PlotAxis& axis);

/// What a caption adds to `caption_of`.
std::string caption_ending(const SpectrogramRequest& request);

struct LevelStyle {
    LevelStyle(const SourceInfo& signal, const SpectrogramSettings& given);

    /// It reads `gain` higher than the grid.
    render::PlotAxis scale_for(const render::LevelGrid& grid) const;

    std::span<const render::Rgb> colors;
    double gain;
    bool full_scale;
    std::optional<double> range;
    std::optional<double> top;
    std::string unit;
};

}  // namespace fftpipe
