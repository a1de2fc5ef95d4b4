#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "plan/device_limits.hpp"

struct _cl_command_queue;

namespace fftpipe {

struct DeviceInfo {
    std::size_t index = 0;
    std::string name;
    std::string platform;
    std::string driver;
    DeviceLimits limits;
};

/// The devices of all platforms. With none, throws an `Error` that says what to install.
const std::vector<DeviceInfo>& list_devices();

/// What `auto` weighs: the arithmetic of a job, and the bytes that it moves to and from the device.
struct Workload {
    double flops = 0;
    double bytes = 0;
    bool needs_f64 = false;
};

/// So much work that only the speed of a device counts, and not its start-up.
constexpr Workload endless_work{.flops = 1e15};

Workload workload_of(const FftProblem& problem, const Rows& rows);

/// `wanted` is auto, gpu, cpu, an index, or a part of a name.
const DeviceInfo& choose_device(const std::string& wanted, const Workload& workload);

/// A context on one device, with the programs built so far. Threads may share it.
class Device {
public:
    explicit Device(const DeviceInfo& info);
    /// The device and the context of a caller's queue.
    explicit Device(_cl_command_queue* queue);
    ~Device();
    const DeviceInfo& info() const;

    struct State;
    State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

}  // namespace fftpipe
