#include "plan/band_layout.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace fftpipe {

BandLayout lay_out_bands(const std::vector<Band>& bands, std::uint64_t bins, const Tile& tile) {
    const std::uint64_t piece = tile.piece();
    // A GPU loads a piece at once only from an aligned place.
    const std::uint64_t alignment = tile.lanes == 1 ? piece : 1;
    const auto start_of = [&](const Band& band) { return band.first_bin / alignment * alignment; };

    BandLayout layout;
    for (std::size_t first = 0; first < bands.size(); first += tile.lanes) {
        const std::size_t count = std::min<std::size_t>(tile.lanes, bands.size() - first);
        std::uint64_t pieces = 0;
        for (std::size_t lane = 0; lane < count; ++lane) {
            const Band& band = bands[first + lane];
            if (band.weights.empty()) continue;
            pieces = std::max(pieces, ceil_div(band.first_bin + band.weights.size() - start_of(band), piece));
        }
        const std::size_t base = layout.weights.size();
        layout.entries.push_back(static_cast<std::int32_t>(pieces));
        layout.entries.push_back(static_cast<std::int32_t>(base / piece));
        layout.weights.resize(base + pieces * tile.lanes * piece);
        for (std::size_t lane = 0; lane < count; ++lane) {
            const Band& band = bands[first + lane];
            const std::uint64_t start = std::min(start_of(band), round_up(bins, piece) - pieces * piece);
            layout.entries.push_back(static_cast<std::int32_t>(start));
            for (std::size_t i = 0; i < band.weights.size(); ++i) {
                const std::uint64_t place = band.first_bin + i - start;
                layout.weights[base + (place / piece * tile.lanes + lane) * piece + place % piece] =
                    band.weights[i];
            }
        }
        layout.entries.resize(layout.entries.size() + tile.lanes - count);
    }
    return layout;
}

}  // namespace fftpipe
