#pragma once

#include "pipeline/transforms/stft.hpp"
#include "render/canvas.hpp"
#include "render/plot_axis.hpp"

namespace fftpipe {

/// The transform length that a picture uses for a window.
std::uint64_t length_for_window(std::uint64_t window);

/// The framing that suits one panel of a picture, for all that `given` leaves open. It looks a bounded way
/// ahead in `signal`, which it may replace.
FrameRecipe frames_for_picture(std::unique_ptr<Source>& signal, const FrameOptions& given, render::Size panel,
                               const render::PlotAxis& frequencies);

}  // namespace fftpipe
