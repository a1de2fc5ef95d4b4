#include "plan/band_layout.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

// A GPU's local memory serves this many loads of bins at once, if no two are in the same banks.
constexpr std::size_t loads_at_once = 8;

/// The whole loads that cover a band.
struct Cover {
    std::uint64_t start = 0;
    std::uint64_t loads = 0;
};

Cover cover_of(const Band& band, std::uint64_t width, std::uint64_t alignment) {
    if (band.weights.empty()) return {};
    const std::uint64_t start = band.first_bin / alignment * alignment;
    return {start, ceil_div(band.first_bin + band.weights.size() - start, width)};
}

/// The cycles in which local memory serves the bands of neighbouring work-items. Each band has the loads of
/// several rows, so there are only as many places for it as there are bands.
std::uint64_t cycles_of(std::span<const Cover> neighbours, std::uint64_t width) {
    // The loads of the longest band at each distinct start, by place.
    std::array<std::map<std::uint64_t, std::uint64_t>, loads_at_once> places;
    for (const Cover& cover : neighbours) {
        std::uint64_t& loads = places[cover.start / width % neighbours.size()][cover.start];
        loads = std::max(loads, cover.loads);
    }
    // Bands in one place take turns, and the places are served together.
    std::array<std::uint64_t, loads_at_once> turns{};
    for (const auto& place : places) {
        std::array<std::uint64_t, loads_at_once> loads{};
        std::ranges::transform(place, loads.begin(), [](const auto& band) { return band.second; });
        std::ranges::sort(loads);
        std::ranges::transform(turns, loads, turns.begin(), [](auto a, auto b) { return std::max(a, b); });
    }
    return std::accumulate(turns.begin(), turns.end(), std::uint64_t{0});
}

/// Starts bands early, with zero weights, where that saves more bank conflicts than it adds loads. None gets
/// more than `most`, which the others wait for anyway.
void stagger(std::span<Cover> neighbours, std::uint64_t most, std::uint64_t width) {
    std::uint64_t best = cycles_of(neighbours, width);
    for (std::size_t turn = 2 * neighbours.size(); turn-- > 0;) {
        Cover& cover = neighbours[turn % neighbours.size()];
        const Cover given = cover;
        const auto earliest =
            std::min<std::uint64_t>({neighbours.size() - 1, most - given.loads, given.start / width});
        for (std::uint64_t early = 1; early <= earliest; ++early) {
            const Cover kept = std::exchange(cover, {given.start - early * width, given.loads + early});
            const std::uint64_t cycles = cycles_of(neighbours, width);
            if (cycles >= best) cover = kept;
            best = std::min(best, cycles);
        }
    }
}

/// Appends bands that are summed in step. Their weights alternate load by load.
void append(BandLayout& layout, std::span<const Band> bands, std::uint64_t bins, const Tile& tile) {
    const std::uint64_t width = tile.weights_per_load();
    const std::size_t in_step = tile.bands_in_step();
    std::vector<Cover> covers(in_step);
    // A GPU's wide loads must be aligned.
    for (std::size_t i = 0; i < bands.size(); ++i)
        covers[i] = cover_of(bands[i], width, tile.serial ? 1 : width);
    const std::uint64_t most = std::ranges::max(covers, {}, &Cover::loads).loads;
    const std::size_t neighbours = loads_at_once / std::gcd(tile.per_group / tile.band_rows, loads_at_once);
    for (std::size_t i = 0; !tile.serial && tile.band_shares == 1 && i < bands.size(); i += neighbours)
        stagger({&covers[i], neighbours}, most, width);
    if (tile.serial) {
        // The lanes all take as many loads, which must stay within the bins.
        for (Cover& cover : covers)
            cover = {std::min(cover.start, round_up(bins, width) - most * width), most};
    }

    const std::size_t base = layout.weights.size() / width;
    layout.weights.resize((base + most * in_step) * width);
    for (std::size_t i = 0; i < in_step; ++i) {
        if (i == 0 || !tile.serial) {
            layout.index.push_back(static_cast<std::int32_t>(covers[i].loads));
            layout.index.push_back(static_cast<std::int32_t>(base + i));
        }
        layout.index.push_back(static_cast<std::int32_t>(covers[i].start));
        for (std::size_t j = 0; i < bands.size() && j < bands[i].weights.size(); ++j) {
            const std::uint64_t place = bands[i].first_bin + j - covers[i].start;
            layout.weights[(base + place / width * in_step + i) * width + place % width] =
                bands[i].weights[j];
        }
    }
}

}  // namespace

BandLayout lay_out_bands(const std::vector<Band>& bands, std::uint64_t bins, const Tile& tile) {
    const std::size_t in_step = tile.bands_in_step();
    BandLayout layout;
    for (std::size_t first = 0; first < bands.size(); first += in_step) {
        append(layout, std::span(bands).subspan(first, std::min(in_step, bands.size() - first)), bins, tile);
    }
    return layout;
}

}  // namespace fftpipe
