#include "commands/common/quantities.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>

#include "core/ascii.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

struct Suffix {
    std::string_view symbol;
    /// Appended to the digits, since 100.3e6 is exact where 100.3 * 1e6 is not.
    std::string_view exponent;
    double factor = 1;
};

/// A small m would be milli, and is more often meant as mega, so it is neither.
constexpr Suffix hertz_prefixes[] = {{"k", "e3"}, {"K", "e3"}, {"M", "e6"}, {"G", "e9"}, {"g", "e9"}};
constexpr Suffix time_units[] = {{"ms", "e-3"}, {"us", "e-6"},   {"µs", "e-6"},  {"ns", "e-9"},
                                 {"s", ""},     {"min", "", 60}, {"h", "", 3600}};

std::optional<double> plain_number(std::string_view text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

std::optional<double> number_with_suffix(std::string text, std::span<const Suffix> suffixes) {
    for (const auto& [symbol, exponent, factor] : suffixes) {
        if (!text.ends_with(symbol)) continue;
        const auto value = plain_number(text.replace(text.size() - symbol.size(), symbol.size(), exponent));
        return value ? std::optional(*value * factor) : std::nullopt;
    }
    return plain_number(text);
}

/// m:ss or h:mm:ss.
std::optional<double> clock_seconds(std::string_view text) {
    if (std::ranges::count(text, ':') > 2 || text.find_first_not_of("0123456789:.") != std::string_view::npos)
        return std::nullopt;
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) return plain_number(text);
    const auto minutes = clock_seconds(text.substr(0, colon));
    const auto seconds = plain_number(text.substr(colon + 1));
    if (!minutes || !seconds || *minutes != std::floor(*minutes) || *seconds >= 60) return std::nullopt;
    return *minutes * 60 + *seconds;
}

}  // namespace

double parse_number(const std::string& text) {
    const auto value = plain_number(text);
    if (!value) throw UsageError("expected a number");
    return *value;
}

double parse_hertz(const std::string& text) {
    const std::size_t unit = lower_case(text).ends_with("hz") ? 2 : 0;
    const auto value = number_with_suffix(text.substr(0, text.size() - unit), hertz_prefixes);
    if (!value) throw UsageError("expected a number of hertz, as in 440, 3k, 433.92M or 1.2G");
    return *value;
}

double parse_seconds(const std::string& text) {
    const auto value = text.find(':') != std::string::npos ? clock_seconds(text)
                                                           : number_with_suffix(lower_case(text), time_units);
    if (!value) throw UsageError("expected a number of seconds, as in 90, 1:30 or 250ms");
    return *value;
}

bool is_time(const std::string& text) {
    const std::string lowered = lower_case(text);
    return text.find(':') != std::string::npos || std::ranges::any_of(time_units, [&](const Suffix& unit) {
               return lowered.ends_with(unit.symbol);
           });
}

}  // namespace fftpipe
