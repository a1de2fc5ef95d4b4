// The seam between the pipeline and whatever runs the kernels. To add a kind of device, derive from `Device`,
// `Transform` and `Slot`.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "device/slot.hpp"
#include "fftpipe/error.hpp"
#include "fftpipe/reporter.hpp"

namespace fftpipe {

struct DeviceInfo {
    std::size_t index = 0;
    std::string name;
    std::string platform;
    std::string driver;
    DeviceLimits limits;
    /// What the driver states, where `limits` go past that.
    std::optional<DeviceLimits> stated_limits;
    /// `emulated` is a GPU's driver that runs on the CPU, such as Mesa's llvmpipe.
    enum class Kind { opencl, emulated, builtin } kind = Kind::opencl;
};

/// The device is missing or unfit: the fault is not the problem's.
class DeviceError : public Error {
public:
    using Error::Error;
};

/// A build, a launch or a check has failed. Another plan or device may work.
struct DeviceFailure : DeviceError {
    explicit DeviceFailure(const std::string& what_failed, const std::string& log = {});
    /// The message without its advice and its log.
    std::string cause;
};

/// An open device. Threads may share it, and it must outlive its transforms and slots.
class Device {
public:
    explicit Device(DeviceInfo info) : info_(std::move(info)) {}
    virtual ~Device() = default;
    const DeviceInfo& info() const { return info_; }

    /// Builds a plan, and checks newly compiled programs against a known answer. After a failure it tries
    /// more modest plans, and throws the first `DeviceFailure` if none works. Throws `Error`, before any
    /// large allocation, if one row does not fit the device.
    std::unique_ptr<const Transform> prepare(const FftProblem& problem, Reporter& reporter);
    std::unique_ptr<const Transform> prepare(const FftProblem& problem);
    /// The plan that `prepare` tries first. It compiles nothing.
    virtual FftGpuPlan plan(const FftProblem& problem) const { return plan_fft(problem, info_.limits); }
    virtual std::unique_ptr<Slot> make_slot() = 0;

private:
    virtual std::unique_ptr<const Transform> build(FftGpuPlan plan) = 0;

    const DeviceInfo info_;
};

}  // namespace fftpipe
