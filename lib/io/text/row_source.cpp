#include "io/text/row_source.hpp"

#include <algorithm>
#include <cstring>

#include "core/arithmetic.hpp"

namespace fftpipe::text {
namespace {

constexpr std::size_t block_values = 16384;

}  // namespace

RowSource::RowSource(ByteInput input, std::optional<bool> two_columns)
    : CountedSource({input.name(), SourceKind::text}), table_(std::move(input), two_columns) {}

std::span<const double> RowSource::read_ahead() {
    const std::span<const double> row = table_.next_row();
    table_ended_ = row.empty();
    block_.insert(block_.end(), row.begin(), row.end());
    if (block_.size() >= block_values) flush_block();
    return row;
}

void RowSource::deliver(ArrayInfo array, std::vector<std::size_t> columns) {
    flush_block();
    columns_ = std::move(columns);
    SourceInfo& source = mutable_info();
    source.array = std::move(array);
    const std::size_t row_values = table_.format().columns;
    if (table_ended_) {
        source.size_hint = kept_.size() / row_values * columns_.size() / source.array.step_bytes();
        source.array.dimensions.front().size = *source.size_hint;
    } else if (const auto bytes = table_.input().size()) {
        constexpr std::size_t typical_cell_bytes = 10;
        source.size_hint = *bytes / (row_values * typical_cell_bytes);
    }
}

std::size_t RowSource::produce(std::span<std::byte> buffer) {
    std::size_t done = 0;
    Patience patience;
    while (done < buffer.size()) {
        std::span<const double> row = next_kept_row();
        if (row.empty() && !table_ended_ && (done == 0 || table_.await(patience))) row = table_.next_row();
        if (row.empty()) break;
        for (const std::size_t column : columns_) {
            std::memcpy(&buffer[done], &row[column], sizeof(double));
            done += sizeof(double);
        }
    }
    return done;
}

std::span<const double> RowSource::next_kept_row() {
    const std::size_t row_values = table_.format().columns;
    if (block_offset_ == block_.size()) {
        if (kept_offset_ == kept_.size()) return {};
        block_.resize(
            std::min(round_up(block_values, row_values), (kept_.size() - kept_offset_) / sizeof(double)));
        kept_.read_at(kept_offset_, std::as_writable_bytes(std::span(block_)));
        kept_offset_ += block_.size() * sizeof(double);
        block_offset_ = 0;
    }
    return std::span(block_).subspan(std::exchange(block_offset_, block_offset_ + row_values), row_values);
}

void RowSource::flush_block() {
    if (!block_.empty()) kept_.append(std::as_bytes(std::span(block_)));
    block_.clear();
}

}  // namespace fftpipe::text
