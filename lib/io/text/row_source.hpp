#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/bytes/spool.hpp"
#include "io/counted_source.hpp"
#include "io/text/even_grid.hpp"
#include "io/text/table.hpp"

namespace fftpipe::text {

/// Places in a row. One past its end reads as 0.
using Picks = std::vector<std::size_t>;

/// Delivers some columns of a table, whose rows may first be studied. Each row is parsed only once.
class RowSource final : public CountedSource {
public:
    RowSource(ByteInput input, const InputOptions& options, Reporter& reporter);

    Table& table() { return table_; }
    /// As `Table::next_row`, and the row is kept for delivery.
    std::span<const double> read_ahead();
    /// Of all the kept rows, one after another.
    std::vector<double> kept_values(const Picks& picks);
    /// Ends the study. The picked values, row after row, flow as `array`, or else those of `grid` do.
    void deliver(ArrayInfo array, Picks picks, std::optional<EvenGrid> grid = {});

private:
    std::size_t produce(std::span<std::byte> buffer) override;
    std::span<const double> next_kept_row();
    void rewind();

    Table table_;
    bool table_ended_ = false;
    Picks picks_;
    std::optional<EvenGrid> grid_;
    Spool kept_;
    std::uint64_t kept_offset_ = 0;
    /// Rows on their way into `kept_`, and rows that have come out of it.
    std::vector<double> incoming_;
    std::vector<double> outgoing_;
    std::size_t outgoing_offset_ = 0;
};

}  // namespace fftpipe::text
