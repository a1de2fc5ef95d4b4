// Which device suits a job. Nothing here touches a driver.
#pragma once

#include <vector>

#include "device/device.hpp"

namespace fftpipe {

/// What `auto` weighs: the arithmetic of a job, and the bytes that it moves to and from the device.
struct Workload {
    double flops = 0;
    double bytes = 0;
    bool needs_f64 = false;
    /// The input's length is unknown, as a pipe's is, and the figures are those of its first chunk.
    bool open_ended = false;
};

/// So much work that only the speed of a device counts, and not its start-up.
constexpr Workload endless_work{.flops = 1e15};

Workload workload_of(const FftProblem& problem, const Rows& rows);

/// The devices that `wanted` stands for and that can do the work, the fastest first. `wanted` is auto, gpu,
/// cpu, an index, or a part of a name. Throws `DeviceError` if there is none.
std::vector<DeviceInfo> rank_devices(std::vector<DeviceInfo> devices, const std::string& wanted,
                                     const Workload& workload);

}  // namespace fftpipe
