#pragma once

#include "device/device.hpp"

namespace fftpipe {

/// Runs `transform` on a few seeded rows, and compares a sample of the result with a direct DFT. Throws
/// `DeviceFailure` if they differ. However long the rows are, it costs little more than transforming one.
void check_known_answer(Device& device, const Transform& transform);

}  // namespace fftpipe
