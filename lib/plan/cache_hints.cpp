#include <algorithm>

#include "plan/tile.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t cache_line_bytes = 64;
// Nearer, a line comes too late; further, it is evicted before its turn.
constexpr std::uint64_t nearest_prefetch = 2 << 10;
constexpr std::uint64_t furthest_prefetch = 128 << 10;

std::uint64_t prefetch_distance(const Launch& launch) {
    const std::uint64_t value_bytes = launch.load.format.bytes();
    if (launch.kernel == Kernel::columns) return 2 * launch.tile.lanes * value_bytes;
    const std::uint64_t halves = launch.load.form == LoadForm::halves ? 2 : 1;
    const std::uint64_t row_bytes = halves * launch.shape.input_size * value_bytes;
    return row_bytes <= furthest_prefetch ? std::max(row_bytes, nearest_prefetch) : 0;
}

/// A line that is written in parts, or twice, costs more past the cache than through it.
bool writes_whole_lines(const Launch& launch) {
    const Tile& tile = launch.tile;
    const Scalar scalar = launch.store.format.scalar;
    const bool whole_vectors = launch.kernel == Kernel::columns || launch.kernel == Kernel::stacked ||
                               (tile.lane_radix == tile.lanes && !launch.store.untangled);
    return whole_vectors && scalar != Scalar::f16 && 2 * tile.lanes * size_of(scalar) >= cache_line_bytes;
}

}  // namespace

void add_cache_hints(Launch& launch) {
    if (launch.tile.size == 0) return;
    launch.prefetch_bytes = prefetch_distance(launch);
    launch.nontemporal = writes_whole_lines(launch);
}

}  // namespace fftpipe
