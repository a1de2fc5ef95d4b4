// The launches that transform one axis: a tile, outer passes, or Bluestein's algorithm over either.
#pragma once

#include "plan/target.hpp"

namespace fftpipe {

/// `whole` states the transform as if one launch could do it all: its load and store steps, and in its shape
/// the points, the input and the output. A `shape.inner` above 1 needs a smooth length and no packing.
/// With a `shape.hop`, the last launch adds up the frames if it is a synthesis.
std::vector<Launch> plan_axis(Launch whole, const Target& target);

}  // namespace fftpipe
