// What the planner refuses.
#pragma once

#include "plan/plan.hpp"

namespace fftpipe {

/// Throws for a problem that contradicts itself, or that is plainly beyond the device.
void check_problem(const FftProblem& problem, const DeviceLimits& limits);

/// Throws if one row, with its scratch and tables, does not fit.
void check_memory(const FftGpuPlan& plan, const DeviceLimits& limits);

}  // namespace fftpipe
