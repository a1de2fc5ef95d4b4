// How a signal is cut into frames for a picture.
#pragma once

#include "commands/spectrogram/spectrogram.hpp"
#include "render/canvas.hpp"
#include "render/plot_axis.hpp"

namespace fftpipe {

/// The window whose tones are a pixel thick, where an axis of so many pixels has its mean resolution.
double sharp_window(const render::PlotAxis& axis, int pixels, double rate);

/// The longest hop with which each sample lies where some window has at least about half of its height.
std::uint64_t widest_hop(const FrameSettings& given, std::uint64_t window);

/// The seconds on each side of a crop that the frames of its picture may reach.
double crop_margin(const SourceInfo& input, const SpectrogramRequest& request, const TaskSetup& setup);

struct PictureFrames {
    Framing framing;
    /// Above 1, the signal has become its baseband.
    std::uint64_t decimation = 1;
};

/// The framing that suits one panel of a picture, for all that `request` leaves open. `signal` was selected
/// with `crop_margin`. It looks a bounded way ahead in that, and replaces it by what the frames need.
PictureFrames frames_for_picture(View& signal, const SpectrogramRequest& request, render::Size panel,
                                 const render::PlotAxis& frequencies, const TaskSetup& setup);

}  // namespace fftpipe
