// The launches that transform one axis: a tile or outer passes, with a convolution where the length needs
// one.
#pragma once

#include "plan/target.hpp"

namespace fftpipe {

/// A `shape.inner` above 1 needs a smooth length and no packing.
/// With a `shape.hop`, the last launch adds up the frames if it is a synthesis.
std::vector<Launch> plan_axis(Operation whole, const Target& target);

}  // namespace fftpipe
