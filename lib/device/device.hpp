// The seam between the pipeline and whatever runs the kernels. To add a kind of device, derive from `Device`,
// `Transform` and `Slot`.
#pragma once

#include <memory>
#include <string>

#include "device/slot.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

struct DeviceInfo {
    std::size_t index = 0;
    std::string name;
    std::string platform;
    std::string driver;
    DeviceLimits limits;
};

/// The device is missing or has failed: the fault is not the problem's.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// An open device. Threads may share it, and it must outlive its transforms and slots.
class Device {
public:
    explicit Device(DeviceInfo info) : info_(std::move(info)) {}
    virtual ~Device() = default;
    const DeviceInfo& info() const { return info_; }

    /// Throws `Error`, before any large allocation, if one row does not fit the device.
    std::unique_ptr<const Transform> prepare(const FftProblem& problem) { return build(plan(problem)); }
    /// The launches that `prepare` builds. It compiles nothing.
    virtual FftGpuPlan plan(const FftProblem& problem) const { return plan_fft(problem, info_.limits); }
    virtual std::unique_ptr<Slot> make_slot() = 0;

private:
    virtual std::unique_ptr<const Transform> build(FftGpuPlan plan) = 0;

    const DeviceInfo info_;
};

}  // namespace fftpipe
