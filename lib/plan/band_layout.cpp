#include "plan/band_layout.hpp"

#include <algorithm>
#include <array>
#include <span>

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

/// Starts bands early, with zero weights, where that avoids a bank conflict. Up to `most` loads are free,
/// since the others wait for the longest band anyway.
void stagger(std::span<Cover> neighbours, std::uint64_t most, std::uint64_t width) {
    if (most < loads_at_once / 2) return;
    std::array<int, loads_at_once> users{};
    for (auto cover = neighbours.rbegin(); cover != neighbours.rend(); ++cover) {
        const std::uint64_t first = cover->start / width;
        std::uint64_t best = 0;
        for (std::uint64_t early = 1; early <= std::min(most - cover->loads, first); ++early) {
            if (users[(first - early) % loads_at_once] < users[(first - best) % loads_at_once]) best = early;
        }
        ++users[(first - best) % loads_at_once];
        *cover = {cover->start - best * width, cover->loads + best};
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
    if (tile.serial) {
        // The lanes all take as many loads, which must stay within the bins.
        for (Cover& cover : covers)
            cover = {std::min(cover.start, round_up(bins, width) - most * width), most};
    } else {
        for (std::size_t i = 0; i < in_step; i += loads_at_once)
            stagger({&covers[i], loads_at_once}, most, width);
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
