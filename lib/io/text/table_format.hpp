#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/text/lines.hpp"

namespace fftpipe::text {

/// How a table is laid out, as its first row of numbers and the lines above that show.
struct TableFormat {
    char separator = ',';
    std::size_t columns = 0;
    /// The columns before this one hold dates, or are empty.
    std::size_t first_number = 0;
    bool has_dates = false;
    /// The rows of names and units, the nearest first. Each has a cell for every column.
    std::vector<std::vector<std::string>> headings;
};

/// Reads the lines above the numbers. `two_columns` says whether "1,5" is two numbers, where that is known.
TableFormat find_table(Lines& lines, std::optional<bool> two_columns);

}  // namespace fftpipe::text
