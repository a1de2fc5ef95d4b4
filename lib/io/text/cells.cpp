#include "io/text/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "io/ascii.hpp"

namespace fftpipe::text {
namespace {

constexpr auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };

std::string_view trimmed(std::string_view cell) {
    while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    return cell;
}

std::optional<double> parse_plain_number(std::string_view cell) {
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (end != cell.data() + cell.size() || error == std::errc::invalid_argument) return std::nullopt;
    // strtod says which way: 0 or infinity.
    if (error == std::errc::result_out_of_range) return std::strtod(std::string(cell).c_str(), nullptr);
    return value;
}

bool is_date_word(std::string_view word) {
    constexpr std::array<std::string_view, 25> words{
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mon",
        "tue", "wed", "thu", "fri", "sat", "sun", "am",  "pm",  "t",   "z",   "utc", "gmt"};
    return std::ranges::find(words, lower_case(word.substr(0, 3))) != words.end();
}

}  // namespace

void split_cells(std::string_view line, char separator, Cells& cells) {
    cells.clear();
    const char also = separator == blanks ? '\t' : separator;
    const char* at = line.data();
    const char* const end = at + line.size();
    while (at < end) {
        while (at < end && is_blank(*at) && (separator == blanks || *at != separator)) ++at;
        const char* const start = at;
        bool in_quotes = false;
        for (; at < end && (in_quotes || (*at != separator && *at != also)); ++at) {
            if (*at == '"' && *start == '"') in_quotes = !in_quotes;
        }
        std::string_view cell = trimmed({start, at});
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
            cell = trimmed(cell.substr(1, cell.size() - 2));
        cells.push_back(cell);
        if (at < end) ++at;
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::optional<double> parse_number(std::string_view cell) {
    if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
    if (const auto value = parse_plain_number(cell)) return value;
    std::array<char, 64> copy;
    const std::size_t comma = cell.find(',');
    if (comma == 0 || comma >= cell.size() - 1 || cell.empty() || cell.size() > copy.size())
        return std::nullopt;
    std::ranges::copy(cell, copy.begin());
    copy[comma] = '.';
    return parse_plain_number({copy.data(), cell.size()});
}

bool is_date(std::string_view cell) {
    int numbers = 0;
    int words = 0;
    for (auto at = cell.begin(); at != cell.end();) {
        if (is_digit(*at)) {
            at = std::find_if_not(at, cell.end(), is_digit);
            ++numbers;
        } else if (is_letter(*at)) {
            const auto start = std::exchange(at, std::find_if_not(at, cell.end(), is_letter));
            if (!is_date_word({start, at})) return false;
            ++words;
        } else if (std::string_view("-/:.,+ ").find(*at++) == std::string_view::npos) {
            return false;
        }
    }
    const auto has_two = [&](char mark) { return std::ranges::count(cell, mark) == 2; };
    const bool marked = cell.find_first_of(":/") != std::string_view::npos || words > 0;
    const bool one_word = cell.find_first_of(", ") == std::string_view::npos;
    return numbers >= 2 && (marked || (one_word && numbers == 3 && (has_two('-') || has_two('.'))));
}

std::string excerpt(std::string_view cell) {
    constexpr std::size_t longest = 40;
    std::string shown(cell.substr(0, longest));
    std::ranges::replace_if(
        shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
    return '"' + shown + (cell.size() > longest ? "...\"" : "\"");
}

}  // namespace fftpipe::text
