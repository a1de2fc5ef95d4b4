// The cells of one line, and what a single cell is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fftpipe::text {

/// As a separator: any run of spaces and tabs.
constexpr char blanks = ' ';
/// As a separator: none, so a line is one cell.
constexpr char no_separator = '\n';

using Cells = std::vector<std::string_view>;

/// Gives the cells without their quotes and padding, and without the empty ones at the end.
void split_cells(std::string_view line, char separator, Cells& cells);

/// A number with a decimal point or a decimal comma. It may be NaN or infinite.
std::optional<double> parse_number(std::string_view cell);

/// A date, a time of day, or both.
bool is_date(std::string_view cell);

/// Safe to show: shortened, and without control characters.
std::string excerpt(std::string_view cell);

}  // namespace fftpipe::text
