#include "plan/cache_hints.hpp"

#include <algorithm>

namespace fftpipe {
namespace {

// Distances in bytes. Nearer, a line comes too late; further, it is evicted before its turn.
constexpr std::uint64_t nearest_prefetch = 2 << 10;
constexpr std::uint64_t furthest_prefetch = 128 << 10;
constexpr std::uint64_t gpu_prefetch = 4'000'000;

std::uint64_t next_tile(std::uint64_t tile_bytes) {
    return tile_bytes <= furthest_prefetch ? std::max(tile_bytes, nearest_prefetch) : 0;
}

std::uint64_t input_row_bytes(const Launch& launch) {
    return launch.shape.input_size * launch.load.format.bytes() *
           (launch.load.form == LoadForm::halves ? 2 : 1);
}

std::uint64_t input_distance(const Launch& launch) {
    if (launch.kernel == Kernel::columns) {
        // A long column's lines share a few sets of the cache, which cannot hold them until the next tile.
        const bool is_long = !launch.shared && launch.tile.size >= 256;
        return 2 * (is_long ? launch.shape.columns : launch.tile.lanes) * launch.load.format.bytes();
    }
    return next_tile(input_row_bytes(launch));
}

/// Only for rows that are written once and whole, with a size that is part of the program.
std::uint64_t output_distance(const Launch& launch) {
    if (launch.store.bands || launch.store.pooled || launch.kernel == Kernel::columns) return 0;
    if (launch.store.valid)
        return launch.shape.output_size * launch.store.format.bytes() * (launch.store.halves ? 2 : 1);
    const std::uint64_t rows = launch.kernel == Kernel::stacked ? launch.tile.lanes : 1;
    return next_tile(rows * launch.shape.output_size * launch.store.format.bytes());
}

/// A line that is written in parts, or twice, costs more past the cache than through it.
bool writes_whole_lines(const Launch& launch) {
    const Tile& tile = launch.tile;
    const Scalar scalar = launch.store.format.scalar;
    const bool whole_vectors = launch.kernel == Kernel::columns || launch.kernel == Kernel::stacked ||
                               (tile.lane_radix == tile.lanes && !launch.store.untangled);
    return whole_vectors && scalar != Scalar::f16 && 2 * tile.lanes * size_of(scalar) >= CACHE_LINE_BYTES;
}

/// Frames that overlap are mostly in the cache already, and short rows keep a multiprocessor busy.
std::uint64_t rows_ahead(const Launch& launch) {
    if (launch.kernel == Kernel::synthesis) return 1;
    const bool plain = launch.kernel == Kernel::rows && !launch.load.windowed && !launch.load.chirp &&
                       launch.store.format.scalar != Scalar::f64;
    if (!plain || launch.tile.size < 1500 || launch.tile.size > 20000) return 0;
    return gpu_prefetch / input_row_bytes(launch);
}

}  // namespace

void add_gpu_cache_hints(Launch& launch) {
    launch.prefetch_rows = rows_ahead(launch);
}

void add_cache_hints(Launch& launch) {
    if (launch.tile.size == 0) return;
    launch.prefetch_bytes = input_distance(launch);
    launch.output_prefetch_bytes = output_distance(launch);
    launch.nontemporal = writes_whole_lines(launch);
}

}  // namespace fftpipe
