// How a plan's launches cover the rows of a buffer.
#pragma once

#include "plan/plan.hpp"

namespace fftpipe {

struct Dispatch {
    RowRange rows{};
    std::uint64_t groups = 0;
};

/// A plan of several launches takes only so many frames at once, so that its scratch stays in the cache.
std::uint64_t frames_at_once(const FftGpuPlan& plan, const Rows& rows, const DeviceLimits& limits);

/// The launch `index`, for `frames` of the rows' frames from `first` on.
Dispatch dispatch(const FftGpuPlan& plan, std::size_t index, const Rows& rows, std::uint64_t first,
                  std::uint64_t frames, const DeviceLimits& limits);

}  // namespace fftpipe
