#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/text/cells.hpp"
#include "io/text/dates.hpp"
#include "io/text/table_format.hpp"

namespace fftpipe::text {

/// The rows of numbers in a text.
class Table {
public:
    Table(ByteInput input, const InputOptions& options, Reporter& reporter);

    const TableFormat& format() const { return format_; }
    Lines& lines() { return lines_; }
    /// The first column of dates, which reads as seconds since the first row.
    std::optional<std::size_t> date_column() const { return date_column_; }
    /// Whether those are seconds for certain.
    bool has_clear_dates() const { return last_moment_ && !last_moment_->is_vague; }

    /// From now on, a cell of another column that is no number reads as NaN.
    void require_only(std::size_t column) { required_ = column; }
    /// A value for each column, and with complex cells then an imaginary part for each. Empty at the end.
    /// It lasts until the next call.
    std::span<const double> next_row();
    std::size_t row_size() const { return row_.size(); }
    /// Throws an `Error` that names the current line.
    [[noreturn]] void fail(std::string_view cause) const { lines_.fail(lines_.number(), cause); }

private:
    bool parse_plain_line(std::string_view line);
    void parse_value(std::size_t column);
    void parse_date(std::size_t column);
    void check_unread(std::size_t column) const;
    void check_decimal_mark(std::string_view cell);

    Lines lines_;
    TableFormat format_;
    bool is_all_real_;
    std::optional<std::size_t> date_column_;
    std::optional<std::size_t> required_;
    Cells cells_;
    std::vector<double> row_;
    std::optional<Moment> last_moment_;
    /// '.' or ',' from the first number that has one.
    char decimal_mark_ = 0;
    /// While every comma so far could be one that groups thousands: the first of them.
    std::optional<Line> possible_thousands_;
};

}  // namespace fftpipe::text
