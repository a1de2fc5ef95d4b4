#pragma once

#include <optional>
#include <vector>

#include "io/text/axes.hpp"

namespace fftpipe::text {

struct Timing {
    std::optional<double> rate;
    /// Set where the rows are not in even steps as they stand.
    std::optional<EvenGrid> grid;
};

/// The rate of the picked values, by the times among `axes` or else by a setting above the table.
Timing find_timing(RowSource& rows, const std::vector<Trend>& axes, const Picks& picks, Reporter& reporter);

}  // namespace fftpipe::text
