// The built-in device: kernels/ compiled for this processor when the program was built. It needs no driver,
// compiles nothing and caches nothing. It has only the serial schedule, whichever a problem asks for.
#pragma once

#include "device/device.hpp"

namespace fftpipe {

/// Its `driver` is the instruction set: the widest that the processor has, or a narrower one that
/// FFTPIPE_SIMD names. Throws `UsageError` for an unknown name. The caller sets the `index`.
DeviceInfo builtin_device_info();

std::shared_ptr<Device> open_builtin_device(const DeviceInfo& info);

/// At most about this many times longer than programs that a CPU's driver compiles for the problem.
/// It is 1 where the device has specialised programs, and for a problem that it would refuse.
double builtin_slowdown(const FftProblem& problem);

}  // namespace fftpipe
