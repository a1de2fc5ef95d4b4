#include "io/text/cells.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "io/bytes/ascii.hpp"

namespace fftpipe::text {
namespace {

constexpr std::string_view typographic_minus = "\xE2\x88\x92";

constexpr auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };

std::string_view trimmed(std::string_view cell) {
    while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    return cell;
}

/// With the signs that `from_chars` knows.
std::string respelled(std::string_view cell) {
    std::string plain(cell);
    if (const std::size_t comma = cell.find(','); comma != cell.npos)
        std::replace(plain.begin() + comma, plain.end(), ',', '.');
    // At most the signs of two parts and of their exponents.
    for (std::size_t i = 0, at = 0; i < 4 && (at = plain.find(typographic_minus, at)) != plain.npos; ++i)
        plain.erase(at, typographic_minus.size() - 1)[at] = '-';
    return plain;
}

std::optional<double> parse_plain_number(std::string_view cell) {
    if (cell.starts_with('+')) cell.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (end != cell.data() + cell.size() || error == std::errc::invalid_argument) return std::nullopt;
    // strtod says which way: 0 or infinity.
    if (error == std::errc::result_out_of_range) return std::strtod(std::string(cell).c_str(), nullptr);
    return value;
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
        // "1 + 2i" is one cell.
        if (separator == blanks && cell.ends_with('i') && cells.size() > 1 &&
            (cells.back() == "+" || cells.back() == "-")) {
            cell = {cells[cells.size() - 2].data(), at};
            cells.resize(cells.size() - 2);
        }
        cells.push_back(cell);
        if (at < end) ++at;
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::optional<double> parse_number(std::string_view cell) {
    const bool has_comma = cell.find(',') != cell.npos;
    if (const auto value = has_comma ? std::nullopt : parse_plain_number(cell)) return value;
    if (cell.empty() || cell.front() == ',' || !is_digit(cell.back())) return std::nullopt;
    return parse_plain_number(respelled(cell));
}

std::optional<std::complex<double>> parse_complex(std::string_view cell) {
    if (cell.starts_with('(') && cell.ends_with(')')) cell = trimmed(cell.substr(1, cell.size() - 2));
    if (cell.ends_with("im")) cell.remove_suffix(1);
    if (!cell.ends_with('i') && !cell.ends_with('j')) return std::nullopt;
    const std::string text = respelled(cell.substr(0, cell.size() - 1));
    if (const auto imaginary = parse_plain_number(text)) return std::complex(0.0, *imaginary);
    double real = 0;
    const auto [end, error] = std::from_chars(&text[text.starts_with('+')], &text[text.size()], real);
    const std::string_view rest = trimmed({end, &text[text.size()]});
    if (error != std::errc() || (!rest.starts_with('+') && !rest.starts_with('-'))) return std::nullopt;
    const auto imaginary = parse_plain_number(trimmed(rest.substr(1)));
    if (!imaginary) return std::nullopt;
    return std::complex(real, rest.front() == '-' ? -*imaginary : *imaginary);
}

bool could_group_thousands(std::string_view cell) {
    cell.remove_prefix(std::ranges::find_if(cell, is_digit) - cell.begin());
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell.front() != '0' &&
           std::ranges::all_of(cell.substr(comma + 1), is_digit);
}

std::string excerpt(std::string_view cell) {
    constexpr std::size_t longest = 40;
    std::string shown(cell.substr(0, longest));
    std::ranges::replace_if(
        shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
    return '"' + shown + (cell.size() > longest ? "...\"" : "\"");
}

}  // namespace fftpipe::text
