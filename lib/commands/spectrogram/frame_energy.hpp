#pragma once

#include "run/task.hpp"

namespace fftpipe {

/// Ends each row of the device's `bands` levels with the logarithm of its frame's sum of squares: after the
/// gain and the removal of the mean, and before the pre-emphasis and the window. The problem must be complete
/// and real, with a logarithm, and this is the task's first stage.
void append_frame_energy(Task& task, std::size_t bands);

}  // namespace fftpipe
