// How a plan's launches cover the rows of a buffer.
#pragma once

#include "plan/plan.hpp"

namespace fftpipe {

struct Piece {
    std::uint64_t first = 0;
    std::uint64_t frames = 0;
};

struct Dispatch {
    Extent extent{};
    std::uint64_t groups = 0;
};

/// A plan of several launches takes the frames a piece at a time, so that its scratch stays in the cache.
std::uint64_t frames_per_piece(const FftGpuPlan& plan, const Rows& rows, const DeviceLimits& limits);

Dispatch dispatch(const FftGpuPlan& plan, std::size_t index, const Rows& rows, Piece piece,
                  const DeviceLimits& limits);

}  // namespace fftpipe
