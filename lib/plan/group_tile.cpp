#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"
#include "plan/factors.hpp"
#include "plan/tile.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t warp = 32;

// Data of one work-item, and of one work-group. The rest of the registers serve the arithmetic.
constexpr std::uint32_t item_register_bytes = 256;
constexpr std::uint32_t group_register_bytes = 128 << 10;
// Only Hopper has the local memory for longer rows, so the figures for those are its own.
constexpr std::uint32_t long_row_bytes = 64 << 10;
constexpr std::uint32_t multiprocessor_registers = 64 << 10;
constexpr std::uint32_t arithmetic_registers = 24;
constexpr std::uint32_t most_points_per_item = 52;
constexpr std::uint32_t memory_line_bytes = 128;
constexpr std::uint32_t memory_sector_bytes = 32;

std::uint32_t points_held(const Tile& tile, std::uint32_t radix) {
    return ceil_div(tile.size / radix, tile.items) * radix;
}

/// What it costs to fill a work-item's registers, which lowers the occupancy.
double register_cost(const TileRequest& request) {
    if ((request.ring != 0 && !request.paired) || (request.columns && request.untangled != 0)) return 100;
    return request.levels && request.bins == 0 ? 20 : 7;
}

/// Instructions a point, roughly. Of the `items`, those without a butterfly in a pass cost as much as the
/// others.
double pass_cost(const Tile& tile, std::uint32_t items) {
    double cost = 0;
    for (const std::uint32_t radix : tile.radices) {
        cost += (butterfly_cost(radix) + 14) * points_held(tile, radix) * items / tile.size;
    }
    return cost;
}

double group_cost(const Tile& tile, const TileRequest& request) {
    double cost = pass_cost(tile, tile.items);
    const double point_bytes = 2.0 * request.real_bytes;
    // Few work-items to a row read only a few bytes at once.
    const double coalesced =
        request.columns || request.framed || request.convolves ? memory_line_bytes : 2 * memory_line_bytes;
    if (!request.columns || request.transposed)
        cost += 10 * std::max(0.0, coalesced / (tile.items * point_bytes) - 1);
    cost += register_cost(request) *
            std::max(0.0, 2 * tile.points_per_item * point_bytes / item_register_bytes - 1);
    // The sums of cross spectra take so many registers that few large work-groups fit a multiprocessor.
    if (request.paired && tile.items > 64) cost += 15;
    // A work-group this large is alone on its multiprocessor, where nothing overlaps with its loads.
    if (!request.columns && !request.framed && !request.convolves && request.ring == 0 && tile.items > 512)
        cost += 5;
    if (request.convolves && tile.radices.front() != tile.radices.back()) cost += 5;
    return cost;
}

Tile shared_by(std::uint32_t items, const Radices& radices) {
    Tile tile{.size = static_cast<std::uint32_t>(product(radices)), .items = items, .radices = radices};
    for (const std::uint32_t radix : radices)
        tile.points_per_item = std::max(tile.points_per_item, points_held(tile, radix));
    return tile;
}

/// The ways to share a tile among work-items that hold at most `max_points` each.
std::vector<Tile> candidates_for(std::uint32_t size, std::uint32_t max_points, std::uint32_t max_items) {
    std::vector<Tile> candidates;
    for (Radices radices : factorizations(size, max_points)) {
        // The two largest go first and last, where a convolution wants them equal.
        if (radices.size() > 2) std::rotate(radices.begin() + 1, radices.begin() + 2, radices.end());
        for (const std::uint32_t radix : radices) {
            for (std::uint32_t each = 1; each * radix <= max_points; ++each) {
                Tile tile = shared_by(ceil_div(size / radix, each), radices);
                if (tile.items <= max_items && tile.points_per_item <= max_points)
                    candidates.push_back(std::move(tile));
            }
        }
    }
    return candidates;
}

std::optional<Tile> cheapest_passes(const TileRequest& request, std::uint32_t max_items) {
    const std::vector<Tile> candidates =
        candidates_for(request.size, item_register_bytes / (2 * request.real_bytes), max_items);
    if (candidates.empty()) return std::nullopt;
    return std::ranges::min(candidates, {}, [&](const Tile& tile) { return group_cost(tile, request); });
}

/// A row that has a multiprocessor to itself may fill all of its registers, but for those of the arithmetic.
/// Its time follows the instructions of whole warps, and the fewer those are, the less latency they hide.
std::optional<Tile> cheapest_long_passes(const TileRequest& request, std::uint32_t max_items) {
    std::vector<Tile> candidates = candidates_for(request.size, most_points_per_item, max_items);
    std::erase_if(candidates, [](const Tile& tile) {
        // Warps are dealt out to four quarters, and registers in eights.
        const std::uint32_t registers = multiprocessor_registers / round_up(tile.items, 4 * warp) / 8 * 8;
        return 2 * tile.points_per_item + arithmetic_registers > registers;
    });
    if (candidates.empty()) return std::nullopt;
    return std::ranges::min(candidates, {}, [&](const Tile& tile) {
        const bool reorders = request.convolves && tile.radices.front() != tile.radices.back();
        return pass_cost(tile, round_up(tile.items, warp)) + 4600.0 / tile.items + (reorders ? 7 : 0);
    });
}

bool fits_registers(const Tile& tile, const TileRequest& request) {
    const std::uint64_t held = std::uint64_t{tile.points_per_item} * 2 * request.real_bytes;
    return round_up(tile.group_size(), warp) * held <= group_register_bytes;
}

bool fits_local_memory(const Tile& tile, const TileRequest& request, const DeviceLimits& limits) {
    const std::uint64_t shared = std::max(2 * tile.stride, 2 * tile.mirror_stride + tile.bin_stride);
    const std::uint64_t local = ((shared + 2 * request.ring) * tile.per_group + 8) * request.real_bytes;
    return local <= limits.local_bytes;
}

/// A work-item with an even number of last butterflies can take them in mirrored pairs. Complex bins are
/// stored faster in rising order.
bool holds_own_mirrors(const Tile& tile, const TileRequest& request) {
    return request.untangled != 0 && request.levels && !request.convolves && tile.radices.size() > 1 &&
           tile.size / tile.radices.back() % (2 * tile.items) == 0;
}

/// Enough rows to fill whole warps, and enough columns to fill two lines of memory, on each side of a mirror.
std::uint32_t wanted_tiles(const Tile& tile, const TileRequest& request) {
    if (request.columns) {
        const std::uint32_t line =
            (request.untangled != 0 ? 4 : 2) * memory_line_bytes / (2 * request.real_bytes);
        return line * std::max(1U, 128 / (line * tile.items));
    }
    const std::uint32_t items = request.ring != 0 ? 64 : 128;
    std::uint32_t tiles = std::max(1U, items / tile.items);
    // With more instructions to a frame, idle work-items cost more than the barriers of a large work-group.
    const std::uint32_t most = request.single_samples ? 256 : 2 * items;
    const auto idle_share = [&](std::uint32_t rows) {
        return 1 - 1.0 * rows * tile.items / round_up(rows * tile.items, warp);
    };
    for (std::uint32_t rows = tiles + 1; rows * tile.items <= most && idle_share(tiles) > 0.05; ++rows) {
        if (idle_share(rows) < idle_share(tiles)) tiles = rows;
    }
    if (request.paired) return round_up(tiles, 2);
    // A filter bank shares its weights between rows.
    return request.bins == 0 ? tiles : round_up(tiles, std::clamp(std::bit_floor(256 / tile.items), 1U, 4U));
}

void share_bands(Tile& tile, std::uint64_t bins) {
    // The sums may have as many registers as the points had.
    tile.band_rows = std::gcd(tile.per_group, tile.points_per_item > 16 ? 8U : 4U);
    tile.band_shares = tile.per_group == 1 && tile.items >= 256 ? long_band_shares : 1;
    // The rows that neighbouring work-items read are spread evenly over the banks.
    const std::uint32_t offset = warp / std::max(std::gcd(tile.per_group / tile.band_rows, 8U), 2U);
    tile.bin_stride = round_up(round_up(bins, 4) + warp - offset, warp) + offset - warp;
}

void lay_out_memory(Tile& tile, const TileRequest& request) {
    tile.own_mirrors = holds_own_mirrors(tile, request);
    // Of rows that share a warp, each starts in the bank where the one before ends.
    if (request.untangled != 0 && !tile.own_mirrors)
        tile.mirror_stride =
            round_up(request.untangled / 2 + 1, 16) + (request.columns ? 1 : tile.items % 16);
    avoid_bank_conflicts(tile, request);
    if (request.bins != 0) share_bands(tile, request.bins);
}

std::optional<Tile> usual_tile(const TileRequest& request, const DeviceLimits& limits) {
    const std::uint32_t fewest =
        request.columns && !request.insist ? memory_sector_bytes / (2 * request.real_bytes) : 1;
    std::optional<Tile> tile = cheapest_passes(request, limits.group_size / fewest);
    if (!tile) return std::nullopt;
    for (tile->per_group = wanted_tiles(*tile, request); tile->per_group >= fewest; tile->per_group /= 2) {
        if (request.paired && tile->per_group % 2 != 0) continue;
        if (tile->group_size() > limits.group_size || !fits_registers(*tile, request)) continue;
        lay_out_memory(*tile, request);
        if (fits_local_memory(*tile, request, limits)) return tile;
    }
    return std::nullopt;
}

std::optional<Tile> long_tile(const TileRequest& request, const DeviceLimits& limits) {
    const std::uint64_t bytes = std::uint64_t{request.size} * 2 * request.real_bytes;
    const bool suits = !request.columns && !request.folded && !request.paired && request.real_bytes == 4;
    if (!suits || bytes <= long_row_bytes || bytes > limits.local_bytes) return std::nullopt;
    std::optional<Tile> tile = cheapest_long_passes(request, limits.group_size);
    if (!tile) return std::nullopt;
    lay_out_memory(*tile, request);
    return fits_local_memory(*tile, request, limits) ? tile : std::nullopt;
}

}  // namespace

std::optional<Tile> group_tile(const TileRequest& request, const DeviceLimits& limits) {
    std::optional<Tile> tile = usual_tile(request, limits);
    return tile ? tile : long_tile(request, limits);
}

}  // namespace fftpipe
