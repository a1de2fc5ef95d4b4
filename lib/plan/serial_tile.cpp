#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "plan/factors.hpp"
#include "plan/tile.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t max_lanes = 16;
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

std::uint32_t widest_radix(std::uint32_t size, std::uint32_t lanes) {
    while (size % lanes != 0) --lanes;
    return lanes;
}

/// Instructions for a row, roughly. Lanes that the first pass cannot fill are computed all the same.
double row_cost(std::uint32_t size, std::uint32_t lanes, std::uint32_t native) {
    const std::uint32_t radix = widest_radix(size, lanes);
    const std::uint32_t lane_size = size / radix;
    const double registers = lanes > native ? 1.3 * lanes / native : 1;
    const double first_pass = static_cast<double>(ceil_div(lane_size, lanes)) * (20.0 * radix + 6.0 * lanes);
    const double partial_vector = lane_size % lanes == 0 ? 0 : 100;
    return partial_vector +
           registers * (first_pass + lane_size * (4 * std::log2(lane_size) + (radix < lanes ? 10 : 6)));
}

/// Past some 200 points, stacked rows outgrow the first-level cache. They still win for a while where a
/// single row would leave many lanes idle, or add its bands up across the lanes.
bool stacking_pays(const TileRequest& request, std::uint32_t lanes) {
    const bool wasteful = request.bins != 0 || 3 * widest_radix(request.size, lanes) <= 2 * lanes;
    return request.size <= (wasteful ? 500 : 200) && request.stacked <= 2048;
}

std::uint64_t serial_local_bytes(const TileRequest& request, const Tile& tile) {
    if (request.stacked != 0) return std::uint64_t{4} * tile.stack_size * tile.lanes * request.real_bytes;
    const std::uint64_t work = std::uint64_t{tile.size} / tile.lane_radix * tile.lanes;
    const bool stages = request.untangled != 0 || request.convolves;
    const std::uint64_t staging = !stages ? 0 : (request.columns ? work : tile.size) + 3 * tile.lanes;
    return (2 * (work + staging + request.ring) + tile.bin_stride) * request.real_bytes;
}

Tile with_lanes(const TileRequest& request, std::uint32_t lanes) {
    Tile tile{.size = request.size, .serial = true, .lanes = lanes};
    const bool tile_to_a_lane = request.columns || request.stacked != 0;
    tile.lane_radix = tile_to_a_lane ? 1 : widest_radix(request.size, lanes);
    tile.radices =
        std::ranges::min(factorizations(tile.size / tile.lane_radix, max_serial_radix), {}, serial_cost);
    tile.paddings.resize(tile.radices.size());
    tile.per_group = ceil_div(points_per_serial_group, tile.size * (tile_to_a_lane ? lanes : 1));
    if (request.stacked != 0) {
        tile.per_group *= lanes;
        // Untangling gives one more bin than there are points.
        tile.stack_size = std::max<std::uint64_t>(tile.size + 1, round_up(request.stacked, lanes) / 2);
    } else {
        tile.bin_stride = round_up(request.bins, lanes);
    }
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
    if (request.stacked != 0) {
        if (!stacking_pays(request, native)) return std::nullopt;
    } else if (!request.columns) {
        const std::uint32_t most = limits.general_programs ? native : max_lanes;
        lanes = std::ranges::min(std::vector{native, 4U, std::min(8U, most), most}, {},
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
