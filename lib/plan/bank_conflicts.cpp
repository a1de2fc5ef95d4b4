#include <algorithm>
#include <array>
#include <limits>

#include "plan/tile.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t bank_row_bytes = 128;
constexpr std::uint32_t sampled_items = 128;

/// Replays the index arithmetic of `exchange` in group.cl for one candidate stride.
struct BankModel {
    const Tile& tile;
    const TileRequest& request;
    std::uint32_t banks;   // points that local memory serves in one cycle
    std::uint32_t offset;  // the stride, modulo `banks`

    /// Cycles for each work-item to touch `place(butterfly)` of its own tile.
    template <typename Place>
    std::uint32_t cycles(bool across, std::uint32_t butterflies, Place place) const {
        std::uint32_t total = 0;
        const std::uint32_t items = std::min(tile.group_size(), sampled_items);
        for (std::uint32_t first = 0; first < items; first += banks) {
            std::array<std::uint32_t, bank_row_bytes / 8> hits{};
            for (std::uint32_t id = first; id < std::min(items, first + banks); ++id) {
                const std::uint32_t own = across ? id % tile.per_group : id / tile.items;
                const std::uint32_t rank = across ? id / tile.per_group : id % tile.items;
                if (rank < butterflies) ++hits[(own * offset + place(rank)) % banks];
            }
            total += std::ranges::max(hits);
        }
        return total;
    }

    std::uint32_t exchange_cycles(std::size_t pass, std::uint32_t span, std::uint32_t padding) const {
        const std::uint32_t from = tile.radices[pass - 1];
        const std::uint32_t block = span * from;
        const bool read_across = request.columns && !(request.transposed && pass + 1 == tile.radices.size());
        return cycles(request.columns, tile.size / from,
                      [&](std::uint32_t b) { return b / span * (block + padding) + b % span; }) +
               cycles(read_across, tile.size / tile.radices[pass],
                      [&](std::uint32_t b) { return b + b / block * padding; });
    }

    /// Picks each exchange's padding, and returns the cycles of them all.
    std::uint32_t choose_paddings(std::vector<std::uint32_t>& paddings) const {
        std::uint32_t total = 0;
        paddings.assign(tile.radices.size(), 0);
        std::uint32_t span = 1;
        for (std::size_t pass = 1; pass < tile.radices.size(); span *= tile.radices[pass++ - 1]) {
            std::uint32_t best = exchange_cycles(pass, span, 0);
            // Padding may add a quarter to the memory, no more.
            for (std::uint32_t padding = 1; padding < banks && 4 * padding <= span * tile.radices[pass - 1];
                 ++padding) {
                const std::uint32_t cost = exchange_cycles(pass, span, padding);
                if (cost >= best) continue;
                best = cost;
                paddings[pass] = padding;
            }
            total += best;
        }
        return total;
    }
};

std::uint32_t padded_size(const Tile& tile) {
    std::uint32_t largest = tile.size;
    std::uint32_t block = 1;
    for (std::size_t pass = 1; pass < tile.radices.size(); ++pass) {
        block *= tile.radices[pass - 1];
        largest = std::max(largest, tile.size + (tile.size / block - 1) * tile.paddings[pass]);
    }
    return largest;
}

}  // namespace

void avoid_bank_conflicts(Tile& tile, const TileRequest& request) {
    const std::uint32_t banks = bank_row_bytes / (2 * request.real_bytes);
    std::uint32_t best = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> paddings;
    for (std::uint32_t offset = 0; offset < (tile.per_group == 1 ? 1 : banks); ++offset) {
        const std::uint32_t cost = BankModel{tile, request, banks, offset}.choose_paddings(paddings);
        if (cost >= best) continue;
        best = cost;
        tile.paddings = paddings;
        const std::uint32_t size = padded_size(tile);
        tile.stride = size + (offset + banks - size % banks) % banks;
    }
}

}  // namespace fftpipe
