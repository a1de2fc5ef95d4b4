#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "plan/factors.hpp"
#include "plan/tile.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t max_lanes = 16;
constexpr std::uint32_t max_serial_radix = 16;
constexpr std::uint64_t first_level_cache_share = 16 << 10;
// A work-group should outweigh the runtime's cost of starting it.
constexpr std::uint64_t points_per_serial_group = 8192;

double serial_cost(const Radices& radices) {
    double cost = 0;
    for (std::size_t pass = 0; pass < radices.size(); ++pass) {
        const double radix = radices[pass];
        const double twiddles = pass == 0 ? 0 : 5 * (1 - 1 / radix);
        const double spills = std::max(0.0, radix - 6) * (pass == 0 ? 0.3 : 0.6);
        cost += butterfly_cost(radices[pass]) + twiddles + spills + 4;
    }
    return cost;
}

std::uint32_t widest_split(std::uint32_t size, std::uint32_t lanes) {
    while (size % lanes != 0) --lanes;
    return lanes;
}

/// Instructions for a row, roughly. Lanes that the split cannot fill are computed all the same.
double row_cost(std::uint32_t size, std::uint32_t lanes, std::uint32_t native) {
    const std::uint32_t split = widest_split(size, lanes);
    const std::uint32_t depth = size / split;
    const double registers = lanes > native ? 1.3 * lanes / native : 1;
    const double splitting = static_cast<double>(ceil_div(depth, lanes)) * (20.0 * split + 6.0 * lanes);
    const double partial_run = depth % lanes == 0 ? 0 : 100;
    return partial_run + registers * (splitting + depth * (4 * std::log2(depth) + (split < lanes ? 10 : 6)));
}

std::uint64_t serial_local_bytes(const TileRequest& request, const Tile& tile) {
    const std::uint64_t work = std::uint64_t{tile.size} / tile.split * tile.lanes;
    const bool stashes = request.untangled != 0 || request.convolves;
    const std::uint64_t stash = !stashes ? 0 : (request.columns ? work : tile.size) + 3 * tile.lanes;
    return (2 * (work + stash + request.ring) + tile.value_stride) * request.real_bytes;
}

Tile with_lanes(const TileRequest& request, std::uint32_t lanes) {
    Tile tile{.size = request.size, .lanes = lanes};
    tile.split = request.columns ? 1 : widest_split(request.size, lanes);
    tile.radices =
        std::ranges::min(factorizations(tile.size / tile.split, max_serial_radix), {}, serial_cost);
    tile.paddings.resize(tile.radices.size());
    tile.batch = ceil_div(points_per_serial_group, tile.size * (request.columns ? lanes : 1));
    tile.value_stride = round_up(request.bins, lanes);
    tile.cached_block = 1;
    for (const std::uint32_t radix : tile.radices) {
        if (2 * std::uint64_t{tile.cached_block} * radix * lanes * request.real_bytes >
            first_level_cache_share)
            break;
        tile.cached_block *= radix;
    }
    return tile;
}

}  // namespace

std::uint32_t native_lanes(std::uint32_t real_bytes, const DeviceLimits& limits) {
    return std::clamp(limits.vector_bytes / real_bytes, 4U, max_lanes);
}

std::optional<Tile> serial_tile(const TileRequest& request, const DeviceLimits& limits) {
    const std::uint32_t native = native_lanes(request.real_bytes, limits);
    std::uint32_t lanes = native;
    if (!request.columns) {
        lanes = std::ranges::min(std::vector{native, 4U, 8U, max_lanes}, {},
                                 [&](std::uint32_t each) { return row_cost(request.size, each, native); });
    }

    for (; lanes >= 4; lanes /= 2) {
        Tile tile = with_lanes(request, lanes);
        if (serial_local_bytes(request, tile) <= limits.local_bytes) return tile;
        if (!request.insist) break;
    }
    return std::nullopt;
}

}  // namespace fftpipe
