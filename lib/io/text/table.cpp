#include "io/text/table.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace fftpipe::text {
namespace {

/// "V" for "mV".
std::string_view without_prefix(std::string_view unit) {
    for (const std::string_view prefix : {"n", "u", "\xC2\xB5", "m", "k", "M"}) {
        if (unit.size() > prefix.size() && unit.starts_with(prefix) && unit[prefix.size()] < 'a')
            return unit.substr(prefix.size());
    }
    return unit;
}

}  // namespace

Table::Table(ByteInput input, const InputOptions& options, Reporter& reporter)
    : lines_(std::move(input), reporter),
      format_(find_table(lines_, options)),
      is_all_real_(!format_.has_complex_cells),
      row_(format_.columns.size() * (format_.has_complex_cells ? 2 : 1)) {
    for (std::size_t column = format_.columns.size(); column-- > 0;) {
        if (format_.columns[column].content != Content::numbers) is_all_real_ = false;
        if (format_.columns[column].content == Content::dates) date_column_ = column;
    }
}

std::span<const double> Table::next_row() {
    while (const auto line = lines_.next()) {
        if (is_all_real_ && decimal_mark_ != ',' && parse_plain_line(*line)) return row_;
        if (is_comment(*line)) continue;
        split_cells(*line, format_.separator, cells_);
        const std::size_t width = format_.columns.size();
        cells_.resize(std::max(cells_.size(), width));
        for (std::size_t column = 0; column < cells_.size(); ++column) {
            if (column < width && format_.columns[column].content == Content::numbers) {
                parse_value(column);
            } else if (column == date_column_) {
                parse_date(column);
            } else if (!cells_[column].empty()) {
                check_unread(column);
            }
        }
        return row_;
    }
    if (possible_thousands_) {
        lines_.fail(possible_thousands_->number,
                    fmt::format("the comma in {} could be a decimal one or group thousands. Save the numbers "
                                "with a decimal point and no grouping",
                                excerpt(possible_thousands_->text)));
    }
    return {};
}

/// A shortcut, twice as fast, for a line of nothing but numbers with decimal points.
bool Table::parse_plain_line(std::string_view line) {
    const char* at = line.data();
    const char* const end = at + line.size();
    for (double& value : row_) {
        while (at != end && *at == ' ') ++at;
        const auto [next, error] = std::from_chars(at, end, value);
        if (error != std::errc() || !std::isfinite(value) || (next != end && *next != format_.separator))
            return false;
        at = next == end ? end : next + 1;
    }
    if (at == end && decimal_mark_ == 0 && std::find(line.data(), end, '.') != end) decimal_mark_ = '.';
    return at == end;
}

void Table::parse_value(std::size_t column) {
    const std::string_view cell = cells_[column];
    const auto real = parse_number(cell);
    const auto value = real ? std::complex(*real) : parse_complex(cell);
    if ((real || format_.has_complex_cells) && value && std::isfinite(value->real()) &&
        std::isfinite(value->imag())) {
        check_decimal_mark(cell);
        row_[column] = value->real();
        if (format_.has_complex_cells) row_[format_.columns.size() + column] = value->imag();
        return;
    }
    row_[column] = NAN;
    if (required_.value_or(column) != column) return;
    if (cell.empty()) fail(fmt::format("column {} is empty. Fill it in, or remove the row", column + 1));
    if (value && !real && !format_.has_complex_cells)
        fail(excerpt(cell) + " is complex, and the first rows are real. Write their numbers as 1+0i");
    if (format_.separator == no_separator && is_row_of_several(cell))
        fail(
            "it has more cells than the first row of numbers. Even them out, or remove the lines above the "
            "table");
    fail(fmt::format("{} is not a {}number. Correct it, or remove the row", excerpt(cell),
                     value ? "finite " : ""));
}

void Table::parse_date(std::size_t column) {
    auto moment = parse_moment(cells_[column]);
    // The date and the time of day may have a column each.
    if (moment && column + 1 < format_.columns.size() &&
        format_.columns[column + 1].content == Content::dates) {
        const Moment other = parse_moment(cells_[column + 1]).value_or(Moment{});
        if (!moment->days && other.days && !other.seconds) moment = {other.days, moment->seconds};
        if (!moment->seconds && !other.days) moment->seconds = other.seconds;
    }
    const double step = moment ? seconds_between(last_moment_.value_or(*moment), *moment) : NAN;
    if (std::isnan(step))
        fail(excerpt(cells_[column]) +
             " is not a date or a time like the others. Correct it, or remove the row");
    row_[column] += step;
    last_moment_ = moment;
}

/// A cell beside the columns of numbers must not be a sample, or change the meaning of one.
void Table::check_unread(std::size_t column) const {
    const std::vector<Column>& columns = format_.columns;
    const std::string_view cell = cells_[column];
    if (column > 0 && column < columns.size() && required_.value_or(column - 1) == column - 1 &&
        cell != columns[column].example && without_prefix(cell) == without_prefix(columns[column].example)) {
        fail(fmt::format("the unit is {} here, and {} in line {}. Save the numbers in one unit",
                         excerpt(cell), excerpt(columns[column].example), format_.typical_line));
    }
    const bool is_setting = column > 0 && column < columns.size() && !cells_[column - 1].empty() &&
                            columns[column - 1].content == Content::nothing;
    if (required_ || is_setting || !parse_number(cell)) return;
    fail(
        fmt::format("column {} holds {}, but no number in line {}. Fill it in there, remove the lines above "
                    "the table, or pick another --column",
                    column + 1, excerpt(cell), format_.typical_line));
}

void Table::check_decimal_mark(std::string_view cell) {
    const auto mark = std::ranges::find_if(cell, [](char letter) { return letter == '.' || letter == ','; });
    if (mark == cell.end()) return;
    if (decimal_mark_ == 0) {
        decimal_mark_ = *mark;
        // Semicolons are what spreadsheets write where the comma is decimal.
        if (*mark == ',' && format_.separator != ';')
            possible_thousands_ = {lines_.number(), std::string(cell)};
    }
    if (*mark != decimal_mark_) {
        fail(
            fmt::format("{} has a '{}' where earlier numbers have a '{}'. Save the numbers with one decimal "
                        "mark and no grouping",
                        excerpt(cell), *mark, decimal_mark_));
    }
    if (possible_thousands_ && !could_group_thousands(cell)) possible_thousands_.reset();
}

}  // namespace fftpipe::text
