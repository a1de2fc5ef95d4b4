// How one work-group transforms a tile, in each schedule.
#pragma once

#include <optional>

#include "plan/device_limits.hpp"
#include "plan/launch.hpp"

namespace fftpipe {

constexpr std::uint32_t max_serial_radix = 16;
/// The work-items of a GPU that sum one band of a long row together.
constexpr std::uint32_t long_band_shares = 4;

struct TileRequest {
    std::uint32_t size = 0;  ///< a length whose prime factors are radices of the schedule
    std::uint32_t real_bytes = 4;
    bool columns = false;     ///< it is a column of an outer pass, and not a row
    bool transposed = false;  ///< that column's results are stored side by side
    bool folded = false;      ///< it is half of a row, as in kernels/entries/folded.cl
    bool convolves = false;
    bool framed = false;          ///< rows overlap, so arithmetic rather than memory sets the pace
    bool levels = false;          ///< the output is one real number a bin
    std::uint64_t untangled = 0;  ///< points of a packed real signal
    std::uint64_t ring = 0;       ///< points to keep for an overlap-add or cross spectra
    bool single_samples = false;  ///< the overlap-add moves samples singly, and not in pairs
    std::uint64_t bins = 0;       ///< values to keep for a filter bank
    /// If not 0, each lane is to have a row, whose input and output are at most this many numbers.
    std::uint64_t stacked = 0;
    bool paired = false;  ///< a work-group needs an even number of tiles
    /// Accept a tile that wastes memory bandwidth rather than none.
    bool insist = false;
};

/// Nothing, if the tile does not fit the device, or if stacking its rows does not pay.
std::optional<Tile> group_tile(const TileRequest& request, const DeviceLimits& limits);
std::optional<Tile> serial_tile(const TileRequest& request, const DeviceLimits& limits);

/// Sets the paddings and the stride of a group tile, for the fewest bank conflicts in its exchanges.
void avoid_bank_conflicts(Tile& tile, const TileRequest& request);

/// The numbers that a CPU's vector register holds, within what the kernels allow.
std::uint32_t native_lanes(std::uint32_t real_bytes, const DeviceLimits& limits);

}  // namespace fftpipe
