#pragma once

#include <string>
#include <vector>

#include "plan/device_limits.hpp"

namespace fftpipe {

struct FftGpuPlan {
    FftProblem problem;
};

/// A pure function. Throws `UsageError` for a problem that contradicts itself, and `Error` for one that
/// the device cannot hold.
FftGpuPlan plan_fft(const FftProblem& problem, const DeviceLimits& limits);

/// The plan as a line a launch, and as JSON.
std::string describe(const FftGpuPlan& plan);
std::string to_json(const FftGpuPlan& plan);

}  // namespace fftpipe
