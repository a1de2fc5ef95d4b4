#pragma once

#include "commands/common/frames.hpp"
#include "render/canvas.hpp"
#include "render/plot_axis.hpp"

namespace fftpipe {

/// The framing that suits one panel of a picture, for all that `given` leaves open. It looks a bounded way
/// ahead in `signal`, which it may replace.
Framing frames_for_picture(std::unique_ptr<Source>& signal, const FrameSettings& given, render::Size panel,
                           const render::PlotAxis& frequencies);

}  // namespace fftpipe
