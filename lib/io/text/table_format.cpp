#include "io/text/table_format.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <deque>

#include "io/ascii.hpp"
#include "io/limits.hpp"
#include "io/text/cells.hpp"
#include "io/text/time_column.hpp"

namespace fftpipe::text {
namespace {

/// In the order that they are tried.
constexpr std::array separators{'\t', ';', '|', ',', blanks};

struct PreambleLine {
    std::uint64_t number;
    std::string text;
};

/// The nearest first: a row of units and a row of names at most.
using Preamble = std::deque<PreambleLine>;

Cells cells_of(std::string_view line, char separator) {
    Cells cells;
    split_cells(line, separator, cells);
    return cells;
}

/// pandas heads its index with nothing, and unnamed columns with 0, 1, 2 and so on.
bool is_numbered_heading(const Cells& cells) {
    for (std::size_t i = 1; i < cells.size(); ++i) {
        if (cells[i] != std::to_string(i - 1)) return false;
    }
    return cells.size() > 1 && cells.front().empty();
}

/// An empty cell among the numbers is let through here, so that it is reported rather than skipped.
std::optional<TableFormat> as_row(std::string_view line, char separator) {
    const Cells cells = cells_of(line, separator);
    const auto first =
        std::ranges::find_if_not(cells, [](std::string_view cell) { return cell.empty() || is_date(cell); });
    const auto fits = [](std::string_view cell) { return cell.empty() || parse_number(cell); };
    if (first == cells.end() || !std::all_of(first, cells.end(), fits) || is_numbered_heading(cells))
        return std::nullopt;
    return TableFormat{separator, cells.size(), static_cast<std::size_t>(first - cells.begin()),
                       std::any_of(cells.begin(), first, is_date)};
}

std::optional<TableFormat> as_row(std::string_view line) {
    for (const char separator : separators) {
        if (line.find(separator) == std::string_view::npos) continue;
        if (auto format = as_row(line, separator)) return format;
    }
    return as_row(line, no_separator);
}

/// Whether `line` is like "12,5": one number with a decimal comma, or two integers.
bool has_doubtful_comma(std::string_view line) {
    const std::size_t comma = line.find(',');
    return comma != std::string_view::npos && comma > 0 && comma + 1 < line.size() &&
           is_digit(line[comma + 1]) && parse_number(line);
}

bool counts_evenly(const std::vector<double>& values) {
    for (std::size_t i = 2; i < values.size(); ++i) {
        if (values[i] - values[i - 1] != values[1] - values[0]) return false;
    }
    return values.size() > 2 && values[1] > values[0];
}

/// From the current line on, and with LF for every line end.
std::string rows_ahead(Lines& lines, std::size_t count) {
    std::string rows(lines.look_ahead(count));
    std::ranges::replace(rows, '\r', '\n');
    return rows;
}

/// Settles a doubtful comma by the rows that follow, and then by the heading.
std::optional<bool> comma_separates(Lines& lines, const Preamble& preamble) {
    constexpr std::size_t rows_to_weigh = 100;
    const std::string rows = rows_ahead(lines, rows_to_weigh);
    std::vector<double> first_cells;
    for (const std::string_view row : cells_of(rows, '\n')) {
        if (row.empty()) continue;
        const std::size_t comma = row.find(',');
        if (!has_doubtful_comma(row)) return comma != std::string_view::npos;
        const bool leading_zero = row[comma + 1] == '0' && comma + 2 < row.size();
        if (leading_zero || row.starts_with("-0,") || row.find_first_of("eE") != std::string_view::npos)
            return false;
        first_cells.push_back(parse_number(row.substr(0, comma)).value_or(0));
        if (first_cells.size() == rows_to_weigh) break;
    }
    if (counts_evenly(first_cells)) return true;
    if (preamble.empty()) return std::nullopt;
    return cells_of(preamble.front().text, ',').size() > 1;
}

bool is_value(std::string_view cell) {
    return parse_number(cell) || is_date(cell);
}

/// As "label,1,2" does, which may be a heading.
bool numbers_its_columns(const Cells& cells) {
    const auto numbers = std::ranges::count_if(cells, is_value);
    return !is_value(cells.front()) && cells.size() == static_cast<std::size_t>(numbers) + 1 &&
           (cells.back() == std::to_string(numbers) || cells.back() == std::to_string(numbers - 1));
}

/// Past any likely preamble, and the same row however much of a pipe has arrived.
std::string row_far_below(Lines& lines) {
    constexpr std::size_t distance = 500;
    const std::string text = rows_ahead(lines, distance);
    Cells rows = cells_of(text, '\n');
    rows.resize(std::min(rows.size(), distance));
    std::erase(rows, "");
    return rows.empty() ? "" : std::string(rows.back());
}

/// A line with words is a row, and no heading or setting, if a row far below has no values in their place.
std::optional<TableFormat> as_row_with_words(const std::string& line, Lines& lines,
                                             const Preamble& preamble) {
    for (const char separator : separators) {
        const Cells cells = cells_of(line, separator);
        if (cells.size() < 2 || std::ranges::none_of(cells, is_value)) continue;
        const std::string row = row_far_below(lines);
        const Cells later = cells_of(row, separator);
        const auto first = std::find_if(later.begin(), later.end(), parse_number);
        const auto fits = [](std::string_view below, std::string_view cell) {
            return !is_value(below) || is_value(cell);
        };
        if (first == later.end() || later.size() > cells.size() ||
            !std::equal(later.begin(), later.end(), cells.begin(), fits))
            return std::nullopt;
        if (preamble.empty() && numbers_its_columns(cells))
            lines.fail(lines.number(), "it could be a heading or a row. Put a line of names at the top");
        return TableFormat{separator, cells.size(), static_cast<std::size_t>(first - later.begin()),
                           std::any_of(later.begin(), first, is_date)};
    }
    return std::nullopt;
}

/// A number, a malformed one, or what programs write for a missing one.
bool resembles_a_number(std::string_view cell) {
    constexpr std::array<std::string_view, 4> missing{"na", "n/a", "#n/a", "null"};
    const bool is_spreadsheet_error = cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'));
    return parse_number(cell) || is_spreadsheet_error ||
           std::ranges::find(missing, lower_case(cell)) != missing.end() ||
           (cell.find_first_not_of("0123456789+-.,eE' ") == std::string_view::npos &&
            std::ranges::any_of(cell, is_digit) && !is_date(cell));
}

/// Whether the line above the numbers is a row of them with a bad cell, rather than a heading or a setting.
bool is_damaged_row(const Preamble& preamble, const TableFormat& format) {
    const Cells cells = cells_of(preamble.front().text, format.separator);
    if (format.has_dates && cells.size() == format.first_number && preamble.size() > 1) {
        const Cells above = cells_of(preamble.back().text, format.separator);
        return above.size() == format.columns && is_date(cells.front());
    }
    if (cells.size() != format.columns || is_numbered_heading(cells)) return false;
    if (resembles_a_number(cells[format.first_number]) || (format.has_dates && is_date(cells.front())))
        return true;
    // A setting, as in "Sample rate,1000", has a plain name and no heading above it.
    const Cells above = cells_of(preamble.back().text, format.separator);
    const bool has_plain_name = std::ranges::none_of(
        cells.front(), [](char letter) { return is_digit(letter) || (letter & 0x80) != 0; });
    return !has_plain_name && std::ranges::any_of(cells, is_value) && above.size() == format.columns &&
           std::ranges::none_of(above, is_value);
}

/// Such a row would otherwise be skipped, and its sample lost.
void refuse_damaged_row(const Lines& lines, const Preamble& preamble, const TableFormat& format) {
    if (preamble.empty() || !is_damaged_row(preamble, format)) return;
    Cells cells = cells_of(preamble.front().text, format.separator);
    cells.resize(format.columns);
    const auto bad = std::ranges::find_if_not(cells, is_value);
    lines.fail(preamble.front().number, fmt::format("{} is not a number. Correct it, or remove the row",
                                                    excerpt(bad == cells.end() ? cells.front() : *bad)));
}

[[noreturn]] void refuse_text_without_rows(const Lines& lines, const Preamble& preamble) {
    const PreambleLine last = preamble.empty() ? PreambleLine{1, ""} : preamble.front();
    for (const char separator : separators) {
        const Cells cells = cells_of(last.text, separator);
        const auto word =
            std::find_if_not(std::ranges::find_if_not(cells, is_date), cells.end(), parse_number);
        if (separator != blanks && word != cells.end() &&
            std::any_of(cells.begin(), cells.end(), parse_number)) {
            lines.fail(last.number, fmt::format("{} in column {} is not a number, and no row above is all "
                                                "numbers. Pick a column of numbers with --column",
                                                excerpt(*word), word - cells.begin() + 1));
        }
    }
    lines.fail(last.number, fmt::format("neither {} nor a line above it is a row of numbers. If the input is "
                                        "raw samples, give their type with --from",
                                        excerpt(last.text)));
}

/// Makes one column of two, if their comma is a decimal one.
void settle_doubtful_comma(TableFormat& format, std::string_view line, Lines& lines, const Preamble& preamble,
                           std::optional<bool> two_columns) {
    if (format.columns != 2 || format.separator != ',' ||
        !has_doubtful_comma(cells_of(line, no_separator).front()))
        return;
    const std::string shown = excerpt(line);
    if (!two_columns) two_columns = comma_separates(lines, preamble);
    if (!two_columns) {
        lines.fail(
            lines.number(),
            shown + " could be one number or two. Give --channels 1 for a decimal comma, or --channels 2");
    }
    if (!*two_columns) format = {no_separator, 1};
}

std::vector<std::string> heading_row(std::string_view line, char separator) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("#%")));
    std::vector<std::string> names;
    for (const std::string_view cell : cells_of(line, separator)) {
        const bool is_unit = cell.starts_with('(') || cell.starts_with('[');
        if (separator == blanks && is_unit && !names.empty() && is_letter(names.back().front())) {
            names.back().append(1, blanks).append(cell);
        } else if (separator != blanks || !cell.empty()) {
            names.emplace_back(cell);
        }
    }
    return names;
}

void add_headings(TableFormat& format, const Preamble& preamble) {
    for (const PreambleLine& line : preamble) {
        std::vector<std::string> names = heading_row(line.text, format.separator);
        // Only the nearest row may lack cells. Further up, a short one is a title.
        if (names.size() < format.columns && !format.headings.empty()) break;
        if (format.headings.empty()) format.headed_columns = names.size();
        names.resize(format.columns);
        format.headings.push_back(std::move(names));
    }
}

}  // namespace

std::size_t count_columns(std::string_view line) {
    return as_row(line).value_or(TableFormat{}).columns;
}

TableFormat find_table(Lines& lines, TableHints hints) {
    Preamble preamble;
    std::optional<TableFormat> format;
    std::optional<std::string> line;
    std::string unit_above;
    while (lines.number() <= limits::preamble_lines && (line = lines.next())) {
        format = as_row(*line);
        if (!format && hints.allows_words) format = as_row_with_words(*line, lines, preamble);
        if (format) break;
        if (line->find_first_not_of(" \t,;\"") == std::string_view::npos) continue;
        // The last line is the heading, whose units are those of its columns.
        if (unit_above.empty() && !preamble.empty())
            unit_above = fraction_of_a_second_in(preamble.front().text);
        preamble.push_front({lines.number(), *line});
        if (preamble.size() > 2) preamble.pop_back();
    }
    if (!format) refuse_text_without_rows(lines, preamble);
    if (format->columns > limits::channels) {
        lines.fail(
            lines.number(),
            fmt::format("{} columns are more than the limit of {}. Put each sample on a line of its own",
                        format->columns, limits::channels));
    }
    settle_doubtful_comma(*format, *line, lines, preamble, hints.two_columns);
    refuse_damaged_row(lines, preamble, *format);
    add_headings(*format, preamble);
    format->first_line = lines.number();
    format->unit_above = unit_above;
    lines.repeat();
    return *format;
}

}  // namespace fftpipe::text
