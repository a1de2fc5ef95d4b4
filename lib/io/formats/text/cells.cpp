#include "io/formats/text/cells.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>

#include "core/ascii.hpp"

namespace fftpipe::text {
namespace {

constexpr double day_seconds = 86400;
constexpr auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };

std::string_view take_while(std::string_view& text, auto fits) {
    const std::string_view taken(text.begin(), std::ranges::find_if_not(text, fits));
    text.remove_prefix(taken.size());
    return taken;
}

std::string_view trimmed(std::string_view cell) {
    while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    return cell;
}

/// With the point and the minus that `from_chars` knows.
std::string respelled(std::string_view cell) {
    constexpr std::string_view typographic_minus = "\xE2\x88\x92";
    std::string plain(cell);
    for (std::size_t at = 0; (at = cell.find(',', at)) != cell.npos; ++at) plain[at] = '.';
    // At most the signs of two parts and of their exponents.
    for (std::size_t i = 0, at = 0; i < 4 && (at = plain.find(typographic_minus, at)) != plain.npos; ++i)
        plain.erase(at, typographic_minus.size() - 1)[at] = '-';
    return plain;
}

std::optional<double> take_number(std::string_view& text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    // The C library says which way: 0 or infinity.
    if (error == std::errc::result_out_of_range) value = std::atof(std::string(text.data(), end).c_str());
    text.remove_prefix(end - text.data());
    return error == std::errc::invalid_argument ? std::nullopt : std::optional(value);
}

inline int take_integer(std::string_view& text) {
    int value = 0;
    for (const char digit : take_while(text, is_digit)) value = std::min(10 * value + digit - '0', 99999);
    return value;
}

/// Takes one of `marks` if a digit follows it.
inline bool take_mark(std::string_view& text, std::string_view marks) {
    if (text.size() < 2 || !is_digit(text[1]) || std::ranges::count(marks, text[0]) == 0) return false;
    text.remove_prefix(1);
    return true;
}

/// What follows "12:", with a zone such as "+01:00", "+0100" or "+1".
void take_time(std::string_view& text, int first, Moment& moment) {
    double seconds = first * 60 + take_integer(text);
    const bool has_three_parts = take_mark(text, ":");
    if (has_three_parts) seconds = seconds * 60 + take_integer(text);
    double place = 1;
    for (const char digit : take_mark(text, ".,:") ? take_while(text, is_digit) : "")
        seconds += (digit - '0') * (place /= 10);
    moment.is_vague = !has_three_parts && place == 1;
    moment.seconds = moment.is_vague ? seconds * 60 : seconds;
    if (text.starts_with(" +") || text.starts_with(" -")) text.remove_prefix(1);
    if (const int sign = text.starts_with('-') ? -1 : 1; take_mark(text, "+-")) {
        int zone = take_integer(text);
        if (zone < 24) zone = 100 * zone + (take_mark(text, ":") ? take_integer(text) : 0);
        const int minutes = zone / 100 * 60 + zone % 100;
        moment.seconds -= sign * 60 * minutes;
    }
}

double days_of(int year, int month, int day) {
    const auto date = std::chrono::year(year < 100 ? year + 2000 : year) / month / day;
    if (year > 9999 || month > 12 || day > 31 || !date.ok()) return NAN;
    return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

}  // namespace

void split_cells(std::string_view line, char separator, Cells& cells) {
    cells.clear();
    const char also = separator == blanks ? '\t' : separator;
    for (const char *at = line.data(), *const end = at + line.size(); at < end; at += at < end ? 1 : 0) {
        while (at < end && is_blank(*at) && (separator == blanks || *at != separator)) ++at;
        const char* const start = at;
        // A separator within quotes does not count.
        for (bool in_quotes = false; start < end && *start == '"' && at < end; ++at) {
            if (*at == '"') in_quotes = !in_quotes;
            if (!in_quotes && (*at == separator || *at == also)) break;
        }
        while (at < end && *at != separator && *at != also) ++at;
        std::string_view cell = trimmed({start, at});
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
            cell = trimmed(cell.substr(1, cell.size() - 2));
        // "1 + 2i" is one cell.
        if (separator == blanks && cell.ends_with('i') && cells.size() > 1 &&
            (cells.back() == "+" || cells.back() == "-")) {
            cell = {cells[cells.size() - 2].data(), at};
            cells.resize(cells.size() - 2);
        }
        cells.push_back(cell);
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::optional<double> parse_number(std::string_view cell) {
    std::string_view rest = cell;
    if (cell.find(',') == cell.npos) {
        if (const auto value = take_number(rest); rest.empty()) return value;
    }
    if (cell.front() == ',' || !is_digit(cell.back())) return std::nullopt;
    const std::string plain = respelled(cell);
    const auto value = take_number(rest = plain);
    return rest.empty() ? value : std::nullopt;
}

std::optional<std::complex<double>> parse_complex(std::string_view cell) {
    if (cell.starts_with('(') && cell.ends_with(')')) cell = trimmed(cell.substr(1, cell.size() - 2));
    if (cell.ends_with("im")) cell.remove_suffix(1);
    if (!cell.ends_with('i') && !cell.ends_with('j')) return std::nullopt;
    const std::string plain = respelled(cell.substr(0, cell.size() - 1));
    cell = plain;
    const auto first = take_number(cell);
    if (first && cell.empty()) return std::complex(0.0, *first);
    cell = trimmed(cell);
    if (!first || (!cell.starts_with('+') && !cell.starts_with('-'))) return std::nullopt;
    const auto second = parse_number(trimmed(cell.substr(1)));
    if (!second) return std::nullopt;
    return std::complex(*first, cell.front() == '-' ? -*second : *second);
}

bool could_group_thousands(std::string_view cell) {
    cell.remove_prefix(std::ranges::find_if(cell, is_digit) - cell.begin());
    const std::size_t comma = cell.find(',');
    return comma <= 3 && cell.size() == comma + 4 && cell.front() != '0' &&
           std::ranges::all_of(cell.substr(comma + 1), is_digit);
}

std::optional<Moment> parse_moment(std::string_view cell) {
    constexpr std::string_view months = "jan feb mar apr may jun jul aug sep oct nov dec ";
    constexpr std::string_view ignored = " mon tue wed thu fri sat sun t z utc gmt ";
    Moment moment;
    bool has_time = false;
    std::array<int, 3> parts{};
    int count = 0, joints = 0, month = 0;
    while (!cell.empty()) {
        if (is_digit(cell.front())) {
            const int number = take_integer(cell);
            if (!has_time && (has_time = take_mark(cell, ":"))) {
                take_time(cell, number, moment);
                continue;
            }
            if (count == 3) return std::nullopt;
            parts[count++] = number;
            joints += take_mark(cell, "-/.") ? 1 : 0;
        } else if (is_letter(cell.front())) {
            const std::string word = lower_case(take_while(cell, is_letter).substr(0, 3)) + ' ';
            if (has_time && (word == "am " || word == "pm ")) {
                moment = {{},
                          std::fmod(moment.seconds, day_seconds / 2) + (word == "pm " ? day_seconds / 2 : 0)};
            } else if (word.size() == 4 && months.find(word) != months.npos) {
                month = static_cast<int>(months.find(word) / 4 + 1);
            } else if (ignored.find(' ' + word) == ignored.npos) {
                return std::nullopt;
            }
        } else if (take_while(cell, [](char c) { return c == ' ' || (c >= ',' && c <= '/'); }).empty()) {
            return std::nullopt;
        }
    }
    if (has_time && count == 0 && month == 0) return moment;
    if (month > 0 ? count == 0 || count == 3 : joints != 2) return std::nullopt;
    const auto [a, b, c] = month > 0 ? std::array{parts[0], month, parts[1]} : parts;
    const std::array days{a > 31 ? days_of(a, b, c) : days_of(c, b, a), month > 0 ? NAN : days_of(c, a, b)};
    if (std::isnan(days[0]) && std::isnan(days[1])) return std::nullopt;
    return Moment{days, moment.seconds};
}

double seconds_between(const Moment& from, const Moment& to) {
    if (!from.days || !to.days) return std::remainder(to.seconds - from.seconds, day_seconds);
    const double day_first = to.days->front() - from.days->front();
    const double month_first = to.days->back() - from.days->back();
    const bool by_month = std::isnan(day_first) || std::abs(month_first) < std::abs(day_first);
    return to.seconds - from.seconds + day_seconds * (by_month ? month_first : day_first);
}

std::string excerpt(std::string_view cell) {
    constexpr std::size_t longest = 40;
    constexpr auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7F; };
    std::string shown(cell.substr(0, longest));
    std::ranges::replace_if(shown, is_control, '?');
    return '"' + shown + (cell.size() > longest ? "...\"" : "\"");
}

}  // namespace fftpipe::text
