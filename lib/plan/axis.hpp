// The launches that transform one axis: a tile, outer passes, or Bluestein's algorithm over either.
#pragma once

#include "plan/device_limits.hpp"
#include "plan/launch.hpp"
#include "plan/tile.hpp"

namespace fftpipe {

/// What is fixed for a whole plan.
struct Target {
    DeviceLimits limits;
    Schedule schedule = Schedule::group;
    Format work;  ///< complex numbers in the precision of the arithmetic
    bool one_off = false;
    bool classic = false;

    std::optional<Tile> tile(TileRequest request) const;
    /// `steps` as a launch of a kernel without a tile.
    Launch untiled(Launch steps, Kernel kernel) const;
};

/// `whole` states the transform as if one launch could do it all: its load and store steps, and in its shape
/// the points, the input and the output. A `shape.inner` above 1 needs a smooth length and no packing.
/// With a `shape.hop`, the last launch adds up the frames if it is a synthesis.
std::vector<Launch> plan_axis(const Launch& whole, const Target& target);

}  // namespace fftpipe
