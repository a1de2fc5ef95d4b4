#include "plan/band_layout.hpp"

#include <algorithm>

#include <array>
#include <span>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

// A GPU's work-items take a band each, this many in step. Local memory serves eight of their pieces at once,
// if no two are in the same banks.
constexpr std::size_t bands_in_step = 32;
constexpr std::size_t pieces_at_once = 8;

/// The whole pieces that cover a band.
struct Cover {
    std::uint64_t start = 0;
    std::uint64_t pieces = 0;
};

Cover cover_of(const Band& band, std::uint64_t piece, std::uint64_t alignment) {
    if (band.weights.empty()) return {};
    const std::uint64_t start = band.first_bin / alignment * alignment;
    return {start, ceil_div(band.first_bin + band.weights.size() - start, piece)};
}

/// Starts bands early where that parts them from their neighbours' banks. Up to `most` pieces are free, since
/// the others wait for the longest band anyway.
void stagger(std::span<Cover> neighbours, std::uint64_t most, std::uint64_t piece) {
    if (most < pieces_at_once / 2) return;
    std::array<int, pieces_at_once> users{};
    for (auto cover = neighbours.rbegin(); cover != neighbours.rend(); ++cover) {
        const std::uint64_t first = cover->start / piece;
        std::uint64_t best = 0;
        for (std::uint64_t early = 1; early <= std::min(most - cover->pieces, first); ++early) {
            if (users[(first - early) % pieces_at_once] < users[(first - best) % pieces_at_once])
                best = early;
        }
        ++users[(first - best) % pieces_at_once];
        *cover = {cover->start - best * piece, cover->pieces + best};
    }
}

/// Appends bands that are summed in step. Their weights alternate piece by piece.
void append(BandLayout& layout, std::span<const Band> bands, std::size_t in_step, std::uint64_t bins,
            const Tile& tile) {
    const std::uint64_t piece = tile.piece();
    const bool serial = tile.lanes > 1;
    std::vector<Cover> covers(in_step);
    // A GPU loads a piece at once only from an aligned place.
    for (std::size_t i = 0; i < bands.size(); ++i) covers[i] = cover_of(bands[i], piece, serial ? 1 : piece);
    const std::uint64_t most = std::ranges::max(covers, {}, &Cover::pieces).pieces;
    if (serial) {
        // The lanes all take as many pieces, which must stay within the bins.
        for (Cover& cover : covers)
            cover = {std::min(cover.start, round_up(bins, piece) - most * piece), most};
    } else {
        for (std::size_t i = 0; i < in_step; i += pieces_at_once)
            stagger({&covers[i], pieces_at_once}, most, piece);
    }

    const std::size_t base = layout.weights.size() / piece;
    layout.weights.resize((base + most * in_step) * piece);
    for (std::size_t i = 0; i < in_step; ++i) {
        if (i % tile.lanes == 0) {
            layout.entries.push_back(static_cast<std::int32_t>(covers[i].pieces));
            layout.entries.push_back(static_cast<std::int32_t>(base + i));
        }
        layout.entries.push_back(static_cast<std::int32_t>(covers[i].start));
        for (std::size_t j = 0; i < bands.size() && j < bands[i].weights.size(); ++j) {
            const std::uint64_t place = bands[i].first_bin + j - covers[i].start;
            layout.weights[(base + place / piece * in_step + i) * piece + place % piece] =
                bands[i].weights[j];
        }
    }
}

}  // namespace

BandLayout lay_out_bands(const std::vector<Band>& bands, std::uint64_t bins, const Tile& tile) {
    const std::size_t in_step = tile.lanes == 1 ? bands_in_step : tile.lanes;
    BandLayout layout;
    for (std::size_t first = 0; first < bands.size(); first += in_step) {
        append(layout, std::span(bands).subspan(first, std::min(in_step, bands.size() - first)), in_step,
               bins, tile);
    }
    return layout;
}

}  // namespace fftpipe
