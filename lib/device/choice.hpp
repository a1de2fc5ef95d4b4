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
    /// How many times longer the built-in device takes than a program that is compiled for the problem.
    double builtin_slowdown = 1;
    /// The problem asks for the group schedule, which only a driver's device has.
    bool wants_groups = false;
};

/// So much work that only the speed of a device counts, and not its start-up.
constexpr Workload endless_work{.flops = 1e15};

Workload workload_of(const FftProblem& problem, const Rows& rows);
/// For a caller that knows the slowdown, which takes a plan to find.
Workload workload_of(const FftProblem& problem, const Rows& rows, double slowdown);
Workload endless_work_on(const FftProblem& problem);

/// The devices to try in turn, the fastest first. `wanted` is auto, gpu or cpu, or else names one device:
/// builtin, an index, or a part of a name. Throws `DeviceError` if there is none that can do the work.
std::vector<DeviceInfo> rank_devices(std::vector<DeviceInfo> devices, const std::string& wanted,
                                     const Workload& workload);

/// False if the built-in device is the choice, whatever others there are.
bool needs_drivers(const DeviceInfo& builtin, const std::string& wanted, const Workload& workload);

}  // namespace fftpipe
