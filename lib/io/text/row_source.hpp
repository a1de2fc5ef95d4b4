#pragma once

#include <vector>

#include "core/reporter.hpp"
#include "io/counted_source.hpp"
#include "io/spool.hpp"
#include "io/text/table.hpp"

namespace fftpipe::text {

/// Delivers some columns of a table, whose rows may first be studied. Each row is parsed only once.
class RowSource final : public CountedSource {
public:
    RowSource(ByteInput input, TableHints hints);

    Table& table() { return table_; }
    /// As `Table::next_row`, and the row is kept for delivery.
    std::span<const double> read_ahead();
    /// If the study has shown the table to be one row, makes that one column and returns true.
    bool turn_single_row();
    /// Asks for a warning at the end about a delivered column that has only ever risen.
    void watch_for_ramps(Reporter& reporter) { reporter_ = &reporter; }
    /// Ends the study. The values of `columns`, row after row, flow as `array`.
    void deliver(ArrayInfo array, std::vector<std::size_t> columns);

private:
    struct Ramp {
        std::size_t column;
        double last = 0;
        std::uint64_t rises = 0;
    };

    void follow_ramps(std::span<const double> row);
    void warn_of_ramps();
    std::size_t produce(std::span<std::byte> buffer) override;
    std::span<const double> next_kept_row();
    void flush_block();

    Table table_;
    std::size_t row_values_;
    Reporter* reporter_ = nullptr;
    /// The columns that have not fallen yet.
    std::vector<Ramp> ramps_;
    std::vector<std::size_t> columns_;
    Spool kept_;
    std::uint64_t kept_offset_ = 0;
    /// Rows on their way into `kept_`, and later out of it.
    std::vector<double> block_;
    std::size_t block_offset_ = 0;
    bool table_ended_ = false;
};

}  // namespace fftpipe::text
