// The cells of one line, and the numbers and dates in them.
#pragma once

#include <array>
#include <complex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fftpipe::text {

/// As separators: any run of spaces and tabs; and none, so that a line is one cell.
constexpr char blanks = ' ', no_separator = '\n';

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

/// A date, a time of day, or both.
struct Moment {
    /// Since 1970, with the day first and with the month first. NaN where the date cannot be read so.
    std::optional<std::array<double, 2>> days;
    double seconds = 0;
    /// "12:30" alone may be hours and minutes, or minutes and seconds.
    bool is_vague = false;
};

std::optional<Moment> parse_moment(std::string_view cell);
/// A time without a date passes midnight, and 03/04 is read in the way that makes the step shorter.
double seconds_between(const Moment& from, const Moment& to);

/// Safe to show: shortened, and without control characters.
std::string excerpt(std::string_view cell);

}  // namespace fftpipe::text
