#pragma once

#include <string>
#include <vector>

#include "plan/device_limits.hpp"
#include "plan/launch.hpp"

namespace fftpipe {

/// The first launch reads the input and the last writes the output. Between them, results alternate
/// between two scratch buffers.
struct FftGpuPlan {
    FftProblem problem;
    std::vector<Launch> launches;

    Schedule schedule() const { return launches.front().tile.serial ? Schedule::serial : Schedule::group; }
    /// What one row of the problem needs of scratch buffer 0 or 1.
    std::uint64_t scratch_bytes(std::size_t buffer) const;
};

/// A pure function. Throws `UsageError` for a problem that contradicts itself, and `Error` for one that
/// the device cannot hold.
FftGpuPlan plan_fft(const FftProblem& problem, const DeviceLimits& limits);

/// The plan as a line a launch, and as JSON.
std::string describe(const FftGpuPlan& plan);
std::string to_json(const FftGpuPlan& plan);

}  // namespace fftpipe
