// The cells of one line, and the numbers in them.
#pragma once

#include <complex>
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

inline bool is_comment(std::string_view line) {
    return line.starts_with("# ") || line == "#" || line.starts_with("```");
}

/// A number with a decimal point or a decimal comma. It may be NaN or infinite.
std::optional<double> parse_number(std::string_view cell);

/// A number that has an imaginary part: "1+2i", "(1-2j)" or "2i".
std::optional<std::complex<double>> parse_complex(std::string_view cell);

/// As "1,234" does, and "0,234" or "1,23" do not.
bool could_group_thousands(std::string_view cell);

/// Safe to show: shortened, and without control characters.
std::string excerpt(std::string_view cell);

}  // namespace fftpipe::text
