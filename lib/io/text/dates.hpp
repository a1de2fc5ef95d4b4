#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace fftpipe::text {

/// A date, a time of day, or both.
struct Moment {
    /// Since 1970, with the day first and with the month first. NaN where the date cannot be read so.
    std::optional<std::array<double, 2>> days;
    std::optional<double> seconds;
    /// "12:30" alone may be hours and minutes, or minutes and seconds.
    bool is_vague = false;
};

std::optional<Moment> parse_moment(std::string_view cell);

/// A time without a date passes midnight, and 03/04 is read in the way that makes the step shorter.
double seconds_between(const Moment& from, const Moment& to);

}  // namespace fftpipe::text
