#include "io/formats/text/table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace fftpipe::text {
namespace {

constexpr std::size_t block_values = 16384;

/// "V" for "mV".
std::string_view without_prefix(std::string_view unit) {
    const std::size_t start = unit.find_first_not_of("numkM\xC2\xB5");
    return start <= 2 && unit[start] < 'a' ? unit.substr(start) : unit;
}

}  // namespace

void KeptRows::push_back(Row row) {
    ++size_;
    width_ = row.size();
    tail_.insert(tail_.end(), row.begin(), row.end());
    if (tail_.size() < block_values) return;
    spool_.append(std::as_bytes(std::span(tail_)));
    tail_.clear();
}

void KeptRows::load(std::uint64_t index) {
    if (!tail_.empty()) spool_.append(std::as_bytes(std::span(tail_)));
    tail_.clear();
    cache_start_ = index;
    cache_end_ = std::min(index + block_values / width_ + 1, size_);
    cache_.resize((cache_end_ - index) * width_);
    spool_.read_at(index * width_ * sizeof(double), std::as_writable_bytes(std::span(cache_)));
}

Table::Table(ByteInput input, const InputOptions& options, Reporter& reporter)
    : lines(std::move(input), reporter), layout(find_layout(lines, options)) {
    const std::vector<Column>& columns = layout.columns;
    row_.resize(columns.size() * (layout.has_complex_cells ? 2 : 1));
    is_all_real_ = std::ranges::count(columns, Content::numbers, &Column::content) == std::ssize(row_);
    const auto dates = std::ranges::find(columns, Content::dates, &Column::content);
    if (dates == columns.end()) return;
    date_column = dates - columns.begin();
    has_split_dates_ = dates + 1 != columns.end() && dates[1].content == Content::dates &&
                       parse_moment(dates[0].example + ' ' + dates[1].example);
}

Row Table::next_row() {
    while (const auto line = has_ended_ ? std::nullopt : lines.next()) {
        if (is_all_real_ && decimal_mark_ != ',' && parse_plain_line(*line)) return row_;
        if (is_comment(*line)) continue;
        split_cells(*line, layout.separator, cells_);
        const std::size_t width = layout.columns.size();
        cells_.resize(std::max(cells_.size(), width));
        for (std::size_t column = 0; column < cells_.size(); ++column) {
            if (column < width && layout.columns[column].content == Content::numbers) {
                parse_value(column);
            } else if (column == date_column) {
                parse_date(column);
            } else if (!cells_[column].empty()) {
                check_unread(column);
            }
        }
        return row_;
    }
    has_ended_ = true;
    if (!possible_thousands_) return {};
    lines.fail_at(possible_thousands_->number,
                  "the comma in {} could be a decimal one or group thousands. Save the numbers with a "
                  "decimal point and no grouping",
                  excerpt(possible_thousands_->text));
}

Row Table::read_ahead() {
    const Row row = next_row();
    if (!row.empty()) kept.push_back(row);
    return row;
}

/// A shortcut, twice as fast, for a line of nothing but numbers with decimal points.
bool Table::parse_plain_line(std::string_view line) {
    const char *at = line.data(), *const end = at + line.size();
    for (double& value : row_) {
        while (at != end && *at == ' ') ++at;
        const auto [next, error] = std::from_chars(at, end, value);
        if (error != std::errc() || !std::isfinite(value) || (next != end && *next != layout.separator))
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
    const bool is_finite = value && std::isfinite(value->real()) && std::isfinite(value->imag());
    row_[column] = NAN;
    if (is_finite && (real || layout.has_complex_cells)) {
        row_[column] = value->real();
        if (layout.has_complex_cells) row_[layout.columns.size() + column] = value->imag();
        return check_decimal_mark(cell);
    }
    if (chosen_column.value_or(column) != column) return;
    if (cell.empty()) lines.fail("column {} is empty. Fill it in, or remove the row", column + 1);
    if (is_finite)
        lines.fail("{} is complex, and the first rows are real. Write those as 1+0i", excerpt(cell));
    const bool may_be_wider = layout.separator == no_separator && cell.find_first_of(",;|\t ") != cell.npos;
    lines.fail("{} is not a {}number. Correct it, or remove the {}", excerpt(cell), value ? "finite " : "",
               may_be_wider ? "row. If it has several cells, remove the lines above the table" : "row");
}

void Table::parse_date(std::size_t column) {
    const std::string_view cell = cells_[column];
    const auto moment = has_split_dates_
                            ? parse_moment(std::string(cell).append(1, ' ').append(cells_[column + 1]))
                            : parse_moment(cell);
    const double step = moment ? seconds_between(last_moment_.value_or(*moment), *moment) : NAN;
    if (std::isnan(step))
        lines.fail("{} is not a date or a time like the others. Correct it, or remove the row",
                   excerpt(cell));
    row_[column] += step;
    last_moment_ = moment;
}

/// A cell beside the columns of numbers must not be a sample, or change the meaning of one.
void Table::check_unread(std::size_t column) const {
    const std::vector<Column>& columns = layout.columns;
    const std::string_view cell = cells_[column];
    const bool is_inside = column > 0 && column < columns.size();
    if (is_inside && chosen_column.value_or(column - 1) == column - 1 && cell != columns[column].example &&
        without_prefix(cell) == without_prefix(columns[column].example)) {
        lines.fail("the unit is {} here, and {} in line {}. Save the numbers in one unit", excerpt(cell),
                   excerpt(columns[column].example), layout.typical_line);
    }
    const bool is_setting =
        is_inside && !cells_[column - 1].empty() && columns[column - 1].content == Content::nothing;
    if (chosen_column || is_setting || !parse_number(cell)) return;
    lines.fail(
        "column {} holds {}, but no number in line {}. Fill it in there, remove the lines above the table, "
        "or pick another `column`",
        column + 1, excerpt(cell), layout.typical_line);
}

void Table::check_decimal_mark(std::string_view cell) {
    if (decimal_mark_ == 0) {
        const std::size_t mark = std::min(cell.find('.'), cell.find(','));
        if (mark == cell.npos) return;
        decimal_mark_ = cell[mark];
        // Semicolons are what spreadsheets write where the comma is decimal.
        if (decimal_mark_ == ',' && layout.separator != ';')
            possible_thousands_ = {lines.number(), std::string(cell)};
    }
    if (cell.find(decimal_mark_ == '.' ? ',' : '.') != cell.npos)
        lines.fail("{} has a new decimal mark. Save the numbers with one mark and no grouping",
                   excerpt(cell));
    if (possible_thousands_ && cell.find(',') != cell.npos && !could_group_thousands(cell))
        possible_thousands_.reset();
}

}  // namespace fftpipe::text
