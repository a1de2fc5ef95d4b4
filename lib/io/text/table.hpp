#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/text/cells.hpp"
#include "io/text/table_format.hpp"

namespace fftpipe::text {

/// The rows of numbers in a text.
class Table {
public:
    Table(ByteInput input, TableHints hints);
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;

    const TableFormat& format() const { return format_; }
    const ByteInput& input() const { return input_; }

    /// From now on, a cell of another column that is no number reads as NaN.
    void require_only(std::size_t column) { required_ = column; }
    /// A finite value for each column, 0 for a date. Empty at the end. It lasts until the next call.
    std::span<const double> next_row();
    /// Whether `next_row` would return at once, after waiting as long as `patience` lasts.
    bool await(Patience& patience) { return lines_.await(patience); }
    /// Throws an `Error` that names the current line.
    [[noreturn]] void fail(std::string_view cause) const { lines_.fail(lines_.number(), cause); }

private:
    bool parse_plain_line(std::string_view line);
    void parse_cells();
    [[noreturn]] void fail_at_wider_row(std::size_t cells) const;
    void check_label(std::size_t column) const;
    void check_decimal_mark(std::string_view cell);
    [[noreturn]] void fail_at_cell(std::size_t column) const;

    ByteInput input_;
    Lines lines_;
    TableFormat format_;
    std::optional<std::size_t> required_;
    Cells cells_;
    std::vector<double> row_;
    /// '.' or ',' from the first number that has one.
    char decimal_mark_ = 0;
    /// While every comma so far could be one that groups thousands: the first of them.
    std::optional<std::pair<std::uint64_t, std::string>> possible_thousands_;
};

}  // namespace fftpipe::text
