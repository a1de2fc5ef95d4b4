#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "io/bytes/spool.hpp"
#include "io/formats/text/cells.hpp"
#include "io/formats/text/layout.hpp"

namespace fftpipe::text {

/// A value for each column, and with complex cells then an imaginary part for each. Dates read as seconds
/// since the first row. It lasts until the next row is asked for.
using Row = std::span<const double>;
/// Places in a row. One past its end reads as 0.
using Picks = std::vector<std::size_t>;

/// Rows for a second look, which is quick in their order. Memory does not grow with their number.
class KeptRows {
public:
    void push_back(Row row);
    Row operator[](std::uint64_t index) {
        if (index < cache_start_ || index >= cache_end_) load(index);
        return {&cache_[(index - cache_start_) * width_], width_};
    }
    std::uint64_t size() const { return size_; }

private:
    void load(std::uint64_t index);

    std::uint64_t size_ = 0, width_ = 0, cache_start_ = 0, cache_end_ = 0;
    Spool spool_;
    /// The values that have yet to go into the spool, and some that have come out of it.
    std::vector<double> tail_, cache_;
};

/// The rows of numbers in a text.
class Table {
public:
    Table(ByteInput input, const InputOptions& options, Reporter& reporter);

    /// Empty at the end.
    Row next_row();
    /// The same, and the row is added to `kept`, so that none is parsed twice.
    Row read_ahead();
    bool has_ended() const { return has_ended_; }
    bool has_vague_dates() const { return !last_moment_ || last_moment_->is_vague; }

    Lines lines;
    TableLayout layout;
    KeptRows kept;
    /// If set, a cell of another column that is no number reads as NaN.
    std::optional<std::size_t> chosen_column;
    /// The first column of dates. Others are not read.
    std::optional<std::size_t> date_column;
    /// The first time, in seconds, once `find_rate` has taken the rate from a column of numbers.
    double origin = 0;

private:
    bool parse_plain_line(std::string_view line);
    void parse_value(std::size_t column);
    void parse_date(std::size_t column);
    void check_unread(std::size_t column) const;
    void check_decimal_mark(std::string_view cell);

    std::vector<double> row_;
    Cells cells_;
    bool is_all_real_, has_ended_ = false;
    /// The date and the time of day have a column each.
    bool has_split_dates_ = false;
    std::optional<Moment> last_moment_;
    /// '.' or ',' from the first number that has one.
    char decimal_mark_ = 0;
    /// While every comma so far could be one that groups thousands: the first of them.
    std::optional<Line> possible_thousands_;
};

}  // namespace fftpipe::text
