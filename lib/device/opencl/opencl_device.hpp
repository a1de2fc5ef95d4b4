#pragma once

#include "device/opencl/launch_gate.hpp"
#include "device/opencl/programs.hpp"

namespace fftpipe {

/// A context on one device, with the programs built so far.
class OpenclDevice final : public Device {
public:
    OpenclDevice(const DeviceInfo& described, cl::Device device, cl::Context shared_context)
        : Device(described), handle(std::move(device)), context(std::move(shared_context)) {}

    std::unique_ptr<Slot> make_slot() override;
    FftGpuPlan plan(const FftProblem& problem) const override;

    const cl::Device handle;
    const cl::Context context;
    Programs programs{context, handle};
    LaunchGate gate{info().platform == "Portable Computing Language"};

private:
    std::unique_ptr<const Transform> build(FftGpuPlan plan) override;
};

}  // namespace fftpipe
