#include "plan/pooling.hpp"

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

/// A CPU adds each frame to the pool's row in its cache. Powers that are not pooled run as pools of one, and
/// so need no program of their own.
bool pool_powers(Launch& launch) {
    const StoreSteps& store = launch.store;
    if (!launch.tile.serial || store.value != Value::power || store.bands || store.logarithm ||
        store.format.scalar == Scalar::f16)
        return false;
    // Unused lanes are stored too, and then overwritten.
    if (!store.untangled && launch.tile.lane_radix != launch.tile.lanes) return false;
    launch.store.pooled = true;
    launch.tile.per_group = ceil_div(launch.tile.per_group, 8);
    return true;
}

/// A GPU keeps the sums in registers.
bool sum_cross_spectra(Launch& launch, const Target& target) {
    if (launch.tile.serial || launch.store.mirrored) return false;
    const std::optional<Tile> tile = target.tile({.size = launch.tile.size,
                                                  .convolves = launch.convolves,
                                                  .framed = true,
                                                  .ring = static_cast<std::uint64_t>(launch.shape.points),
                                                  .paired = true});
    if (!tile) return false;
    launch.kernel = Kernel::cross_rows;
    launch.tile = *tile;
    launch.store.untangled = launch.store.format.complex = false;
    launch.store.pooled = true;
    launch.shape.output_size *= 4;
    return true;
}

}  // namespace

bool fuse_pooling(Launch& launch, const FftProblem& problem, const Target& target) {
    if (launch.kernel != Kernel::rows || problem.axes.size() > 1) return false;
    return problem.store.cross_spectra ? sum_cross_spectra(launch, target) : pool_powers(launch);
}

}  // namespace fftpipe
