#pragma once

#include <vector>

#include "io/counted_source.hpp"
#include "io/spool.hpp"
#include "io/text/table.hpp"

namespace fftpipe::text {

/// Delivers some columns of a table, whose rows may first be studied. Each row is parsed only once.
class RowSource final : public CountedSource {
public:
    /// `two_columns` is as for `find_table`.
    RowSource(ByteInput input, std::optional<bool> two_columns);

    const Table& table() const { return table_; }
    /// As `Table::next_row`, and the row is kept for delivery.
    std::span<const double> read_ahead();
    /// Ends the study. The values of `columns`, row after row, flow as `array`.
    void deliver(ArrayInfo array, std::vector<std::size_t> columns);

private:
    std::size_t produce(std::span<std::byte> buffer) override;
    std::span<const double> next_kept_row();
    void flush_block();

    Table table_;
    std::vector<std::size_t> columns_;
    Spool kept_;
    std::uint64_t kept_offset_ = 0;
    /// Rows on their way into `kept_`, and later out of it.
    std::vector<double> block_;
    std::size_t block_offset_ = 0;
    bool table_ended_ = false;
};

}  // namespace fftpipe::text
