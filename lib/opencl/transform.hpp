#pragma once

#include <memory>

#include "opencl/device.hpp"
#include "plan/plan.hpp"

namespace fftpipe {

/// A plan made ready on a device: its programs built and its tables uploaded. Threads may share it.
class Transform {
public:
    /// Throws `Error`, before any large allocation, if one row does not fit the device.
    Transform(Device& device, const FftProblem& problem);
    ~Transform();
    const FftProblem& problem() const;
    const FftGpuPlan& plan() const;

    struct State;
    State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

}  // namespace fftpipe
