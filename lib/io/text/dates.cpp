#include "io/text/dates.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "io/bytes/ascii.hpp"

namespace fftpipe::text {
namespace {

constexpr double day_seconds = 86400;

template <typename Predicate>
std::string_view take_while(std::string_view& text, Predicate fits) {
    const std::string_view taken(text.begin(), std::ranges::find_if_not(text, fits));
    text.remove_prefix(taken.size());
    return taken;
}

int take_integer(std::string_view& text) {
    int value = 0;
    for (const char digit : take_while(text, is_digit)) value = std::min(10 * value + digit - '0', 99999);
    return value;
}

/// Takes one of `marks` if a digit follows it.
bool take_mark(std::string_view& text, std::string_view marks) {
    if (text.size() < 2 || !is_digit(text[1]) || std::ranges::count(marks, text[0]) == 0) return false;
    text.remove_prefix(1);
    return true;
}

/// What follows "12:".
void take_time(std::string_view& text, int first, Moment& moment) {
    double seconds = first * 60 + take_integer(text);
    const bool has_three_parts = take_mark(text, ":");
    if (has_three_parts) seconds = seconds * 60 + take_integer(text);
    const bool has_fraction = take_mark(text, ".,:");
    double place = 1;
    for (const char digit : has_fraction ? take_while(text, is_digit) : "")
        seconds += (digit - '0') * (place /= 10);
    moment.is_vague = !has_three_parts && !has_fraction;
    if (moment.is_vague) seconds *= 60;
    if (text.starts_with(" +") || text.starts_with(" -")) text.remove_prefix(1);
    if (const int sign = text.starts_with('-') ? -1 : 1; take_mark(text, "+-")) {
        const int zone = take_integer(text);
        const int minutes = take_mark(text, ":") ? take_integer(text) : zone < 24 ? 0 : zone % 100;
        seconds -= sign * 60 * ((zone < 24 ? zone : zone / 100) * 60 + minutes);
    }
    moment.seconds = seconds;
}

double days_of(int year, unsigned month, unsigned day) {
    using namespace std::chrono;
    const year_month_day date{std::chrono::year(year < 100 ? year + 2000 : year), std::chrono::month(month),
                              std::chrono::day(day)};
    if (year > 9999 || month > 12 || day > 31 || !date.ok()) return NAN;
    return static_cast<double>(sys_days(date).time_since_epoch().count());
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view cell) {
    constexpr std::string_view months = "jan feb mar apr may jun jul aug sep oct nov dec ";
    constexpr std::string_view ignored = " mon tue wed thu fri sat sun t z utc gmt ";
    Moment moment;
    std::array<int, 3> parts{};
    std::size_t count = 0;
    std::size_t joints = 0;
    int month = 0;
    while (!cell.empty()) {
        if (is_digit(cell.front())) {
            const int number = take_integer(cell);
            if (!moment.seconds && take_mark(cell, ":")) {
                take_time(cell, number, moment);
            } else if (count < parts.size()) {
                parts[count++] = number;
                joints += take_mark(cell, "-/.") ? 1 : 0;
            } else {
                return std::nullopt;
            }
        } else if (is_letter(cell.front())) {
            const std::string word = lower_case(take_while(cell, is_letter).substr(0, 3)) + ' ';
            if (moment.seconds && (word == "am " || word == "pm ")) {
                moment = {
                    {}, std::fmod(*moment.seconds, day_seconds / 2) + (word[0] == 'p' ? day_seconds / 2 : 0)};
            } else if (word.size() == 4 && months.find(word) != std::string_view::npos) {
                month = static_cast<int>(months.find(word) / 4 + 1);
            } else if (ignored.find(' ' + word) == std::string_view::npos) {
                return std::nullopt;
            }
        } else if (take_while(cell, [](char c) { return c == ' ' || (c >= ',' && c <= '/'); }).empty()) {
            return std::nullopt;
        }
    }
    if (count == 0 && month == 0) return moment.seconds ? std::optional(moment) : std::nullopt;
    if (month > 0 ? count == 0 || count == 3 : joints != 2) return std::nullopt;
    const auto [a, b, c] = parts;
    if (month > 0) {
        moment.days = {a > 31 ? days_of(a, month, b) : days_of(b, month, a), NAN};
    } else {
        moment.days = {a > 31 ? days_of(a, b, c) : days_of(c, b, a), days_of(c, a, b)};
    }
    moment.is_vague = false;
    if (std::isnan(std::fmin(moment.days->front(), moment.days->back()))) return std::nullopt;
    return moment;
}

double seconds_between(const Moment& from, const Moment& to) {
    const double seconds = to.seconds.value_or(0) - from.seconds.value_or(0);
    if (!from.days || !to.days) return std::remainder(seconds, day_seconds);
    const double day_first = to.days->front() - from.days->front();
    const double month_first = to.days->back() - from.days->back();
    const bool by_month = std::isnan(day_first) || std::abs(month_first) < std::abs(day_first);
    return seconds + day_seconds * (by_month ? month_first : day_first);
}

}  // namespace fftpipe::text
