// This machine's devices, and how a job gets one.
#pragma once

#include <future>
#include <optional>

#include "device/choice.hpp"
#include "device/fallback.hpp"
#include "fftpipe/reporter.hpp"

namespace fftpipe {

/// Sets variables that drivers read when they load, unless the user has set them.
/// For programs, not libraries: call it before the first thread starts.
void tune_driver_environment();

/// Loads all drivers.
std::vector<DeviceInfo> list_devices();
/// The built-in device alone, which loads none.
DeviceInfo listed_builtin(std::size_t index = 0);
/// As `rank_devices`, but it loads the drivers only if the `builtin` device may not be the choice. After a
/// `fork` that has lost them, that is the only one.
std::vector<DeviceInfo> candidates_for(const DeviceInfo& builtin, const std::string& wanted,
                                       const Workload& workload);
std::shared_ptr<Device> open_listed(const DeviceInfo& info);

/// About how many times `workload` must come before a CPU's driver would have done it sooner than the
/// built-in device. Nothing if it never would, or if `wanted` leaves no such choice.
std::optional<std::uint64_t> repeats_to_repay_cpu_driver(const std::string& wanted, const Workload& workload);

/// A hint that `open_device` will follow: starts loading the drivers that `wanted` is sure to need.
/// Destroying the result waits for that.
[[nodiscard]] std::future<void> preload_drivers(const std::string& wanted);

/// Opens the best device for a job, with its `first` problem prepared. `wanted` is as `rank_devices` takes
/// it. Throws `DeviceError` if no device works, and another `Error` if the problem is at fault.
OpenedDevice open_device(const std::string& wanted, const FftProblem& first, const Workload& workload,
                         Reporter& reporter);
/// For a caller with nothing to prepare yet.
std::shared_ptr<Device> open_device(const std::string& wanted, const Workload& workload);

}  // namespace fftpipe
