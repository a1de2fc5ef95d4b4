#pragma once

#include <cstddef>
#include <cstdint>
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
    /// The cells of the nearest of those rows, which may be more than `columns`.
    std::size_t headed_columns = 0;
    std::uint64_t first_line = 0;
    /// A fraction of a second, such as "ms", that a setting above the table names.
    std::string unit_above;
};

/// What the options say about a table.
struct TableHints {
    /// Whether "1,5" is two numbers.
    std::optional<bool> two_columns;
    /// One column is wanted, so others may hold words.
    bool allows_words = false;
};

/// Reads the lines above the numbers.
TableFormat find_table(Lines& lines, TableHints hints);

/// 0 for a line that is no row of numbers.
std::size_t count_columns(std::string_view line);

}  // namespace fftpipe::text
