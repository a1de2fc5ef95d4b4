// Stages that regroup the frames of a clip.
#pragma once

#include "run/task.hpp"

namespace fftpipe {

/// Takes the first `kept` of every `period` frames through `stages` as a clip of their own, and drops the
/// others.
Stage for_each_clip(const std::vector<Stage>& stages, std::size_t frame_bytes, std::uint64_t kept,
                    std::uint64_t period);

/// Makes one frame of every `count`, in which each channel has its rows end to end. Zeros complete the last
/// one.
Stage stack_frames(std::uint64_t count, std::uint64_t channels, std::size_t row_bytes);

}  // namespace fftpipe
