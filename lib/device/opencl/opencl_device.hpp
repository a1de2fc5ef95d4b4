#pragma once

#include "device/opencl/launch_gate.hpp"

namespace fftpipe {

/// A context on one device, with the programs built so far.
class OpenclDevice final : public Device {
public:
    OpenclDevice(const DeviceInfo& described, cl::Device device, cl::Context shared_context)
        : Device(described), handle(std::move(device)), context(std::move(shared_context)) {}

    std::unique_ptr<Slot> make_slot() override;
    /// From memory, else from the cache on disk, else from the compiler.
    cl::Program program(const Launch& launch, const FftProblem& problem);
    cl::Program program(const std::string& source);

    const cl::Device handle;
    const cl::Context context;
    LaunchGate gate{info().platform == "Portable Computing Language"};

private:
    std::unique_ptr<const Transform> build(FftGpuPlan plan) override;

    std::mutex mutex_;
    std::map<std::string, cl::Program> programs_;
};

}  // namespace fftpipe
