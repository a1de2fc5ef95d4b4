#pragma once

#include "plan/tile.hpp"

namespace fftpipe {

/// What is fixed for a whole plan.
struct Target {
    DeviceLimits limits;
    Schedule schedule = Schedule::group;
    Format work;           ///< complex numbers in the precision of the arithmetic
    bool one_off = false;  ///< its length will not come again, so it takes the programs that lengths share
    bool classic = false;  ///< as in `FftProblem`

    std::optional<Tile> tile(TileRequest request) const;
    /// A launch of a kernel without a tile.
    Launch untiled(const Operation& operation, Kernel kernel) const;
    /// These make an operation read, or write, plain rows of `size` values in place of the problem's own.
    void read_plain(Operation& operation, std::uint64_t size) const;
    void write_plain(Operation& operation, std::uint64_t size) const;
};

}  // namespace fftpipe
