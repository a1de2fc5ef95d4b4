#include "io/text/table.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/ascii.hpp"

namespace fftpipe::text {
namespace {

/// As "1,234" does, and "0,234" or "1,23" do not.
bool could_group_thousands(std::string_view cell) {
    if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell.front() != '0' &&
           std::ranges::all_of(cell.substr(comma + 1), is_digit);
}

}  // namespace

Table::Table(ByteInput input, TableHints hints)
    : input_(std::move(input)), lines_(input_), format_(find_table(lines_, hints)), row_(format_.columns) {}

std::span<const double> Table::next_row() {
    while (const auto line = lines_.next()) {
        if (parse_plain_line(*line)) return row_;
        split_cells(*line, format_.separator, cells_);
        const bool is_comment = line->starts_with("# ") || *line == "#";
        if (cells_.empty() || is_comment) continue;
        parse_cells();
        return row_;
    }
    if (possible_thousands_) {
        lines_.fail(possible_thousands_->first,
                    fmt::format("the comma in {} could be a decimal one or group thousands. Save the numbers "
                                "with a decimal point and no grouping",
                                possible_thousands_->second));
    }
    return {};
}

/// A shortcut, twice as fast, for a line of nothing but numbers with decimal points and single separators.
bool Table::parse_plain_line(std::string_view line) {
    if (format_.first_number > 0 || decimal_mark_ == ',') return false;
    const char* at = line.data();
    const char* const end = at + line.size();
    for (double& value : row_) {
        const auto [next, error] = std::from_chars(at, end, value);
        if (error != std::errc() || !std::isfinite(value) || (next != end && *next != format_.separator))
            return false;
        at = next == end ? end : next + 1;
    }
    if (at == end && decimal_mark_ == 0 && std::find(line.data(), end, '.') != end) decimal_mark_ = '.';
    return at == end;
}

void Table::parse_cells() {
    if (cells_.size() > std::max(format_.columns, required_ ? format_.headed_columns : 0))
        fail_at_wider_row(cells_.size());
    cells_.resize(format_.columns);
    for (std::size_t column = 0; !required_ && column < format_.first_number; ++column) check_label(column);
    for (std::size_t column = format_.first_number; column < format_.columns; ++column) {
        const auto value = parse_number(cells_[column]);
        const bool is_number = value && std::isfinite(*value);
        if (!is_number && required_.value_or(column) == column) fail_at_cell(column);
        if (is_number) check_decimal_mark(cells_[column]);
        row_[column] = is_number ? *value : NAN;
    }
}

void Table::fail_at_wider_row(std::size_t cells) const {
    if (cells == format_.headed_columns) {
        lines_.fail(format_.first_line,
                    fmt::format("column {} is empty here, but not in line {}. Fill it in, remove the row, or "
                                "pick another --column",
                                cells, lines_.number()));
    }
    fail(
        fmt::format("it has {} cells, and the first row of numbers, line {}, has {}. Give every row the same "
                    "columns, or remove the lines above the table",
                    cells, format_.first_line, format_.columns));
}

void Table::check_label(std::size_t column) const {
    const std::string_view cell = cells_[column];
    if (cell.empty() || (format_.has_dates && is_date(cell))) return;
    fail(fmt::format(
        "column {} holds {}, but {} in the first row of numbers. Correct or remove one of the two",
        column + 1, excerpt(cell), format_.has_dates ? "a date" : "is empty"));
}

void Table::check_decimal_mark(std::string_view cell) {
    const auto mark = std::ranges::find_if(cell, [](char letter) { return letter == '.' || letter == ','; });
    if (mark == cell.end()) return;
    if (decimal_mark_ == 0) {
        decimal_mark_ = *mark;
        // Semicolons are what spreadsheets write where the comma is decimal.
        if (*mark == ',' && format_.separator != ';')
            possible_thousands_.emplace(lines_.number(), excerpt(cell));
    }
    if (*mark != decimal_mark_) {
        fail(
            fmt::format("{} has a '{}' where earlier numbers have a '{}'. Save the numbers with one decimal "
                        "mark and no grouping",
                        excerpt(cell), *mark, decimal_mark_));
    }
    if (possible_thousands_ && !could_group_thousands(cell)) possible_thousands_.reset();
}

void Table::fail_at_cell(std::size_t column) const {
    const std::string_view cell = cells_[column];
    if (format_.separator == no_separator && count_columns(cell) > 1) fail_at_wider_row(count_columns(cell));
    if (cell.empty()) fail(fmt::format("column {} is empty. Fill it in, or remove the row", column + 1));
    fail(fmt::format("{} is not a {}number. Correct it, or remove the row", excerpt(cell),
                     parse_number(cell) ? "finite " : ""));
}

}  // namespace fftpipe::text
