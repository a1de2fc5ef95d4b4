// A transform or a convolution as passes through global memory.
#pragma once

#include "plan/factors.hpp"
#include "plan/target.hpp"

namespace fftpipe {

/// The classic plan is a first pass of this radix, then passes of radix 4, and perhaps one of radix 2.
constexpr std::uint32_t classic_tile = 1024;
/// The largest of the passes that whole signals share.
constexpr std::uint32_t shared_tile = 32;

bool takes_classic_plan(const Operation& whole, const Target& target);

Radices outer_radices(const Operation& whole, const Target& target);

/// Whether a last pass of `radix` can give each work-group pairs of columns that mirror each other.
bool untangles_in_pass(const Operation& whole, std::uint32_t radix, const Target& target);

/// The `split` that suits a convolution that fits no tile: 1 if it is better done by `outer_passes` alone.
std::uint32_t convolution_split(const Operation& whole, const Target& target);

/// An outer pass that splits each row, and a launch on the shorter rows. A convolution has a third, which
/// joins them.
std::vector<Launch> split_passes(const Operation& whole, const Target& target);

/// The first pass has the load stage of `whole`, and the last its store stage.
std::vector<Launch> outer_passes(const Operation& whole, Radices radices, const Target& target);

}  // namespace fftpipe
