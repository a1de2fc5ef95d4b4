// A transform as passes through global memory. `whole` is as for `plan_axis`.
#pragma once

#include "plan/factors.hpp"
#include "plan/target.hpp"

namespace fftpipe {

constexpr std::uint32_t classic_tile = 1024;
/// The largest of the passes that whole signals share.
constexpr std::uint32_t shared_tile = 32;

bool takes_classic_plan(const Launch& whole, const Target& target);

Radices outer_radices(const Launch& whole, const Target& target);

/// Whether a last pass of `radix` can give each work-group pairs of columns that mirror each other.
bool untangles_in_pass(const Launch& whole, std::uint32_t radix, const Target& target);

/// The first pass has the load stage of `whole`, and the last its store stage.
std::vector<Launch> outer_passes(const Launch& whole, Radices radices, const Target& target);

}  // namespace fftpipe
