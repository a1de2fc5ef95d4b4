#include "io/text/row_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/arithmetic.hpp"

namespace fftpipe::text {
namespace {

constexpr std::size_t block_values = 16384;

}  // namespace

RowSource::RowSource(ByteInput input, TableHints hints)
    : CountedSource({input.name(), SourceKind::text}),
      table_(std::move(input), hints),
      row_values_(table_.format().columns) {}

std::span<const double> RowSource::read_ahead() {
    const std::span<const double> row = table_.next_row();
    table_ended_ = row.empty();
    block_.insert(block_.end(), row.begin(), row.end());
    if (block_.size() >= block_values) flush_block();
    return row;
}

bool RowSource::turn_single_row() {
    if (!table_ended_ || block_.size() + kept_.size() / sizeof(double) != row_values_) return false;
    row_values_ = 1;
    return true;
}

void RowSource::deliver(ArrayInfo array, std::vector<std::size_t> columns) {
    flush_block();
    columns_ = std::move(columns);
    if (reporter_ != nullptr) {
        for (const std::size_t column : columns_) ramps_.push_back({column, -HUGE_VAL});
    }
    SourceInfo& source = mutable_info();
    source.array = std::move(array);
    if (table_ended_) {
        source.size_hint = kept_.size() / row_values_ * columns_.size() / source.array.step_bytes();
        source.array.dimensions.front().size = *source.size_hint;
    } else if (const auto bytes = table_.input().size()) {
        constexpr std::size_t typical_cell_bytes = 10;
        source.size_hint = *bytes / (row_values_ * typical_cell_bytes);
    }
}

std::size_t RowSource::produce(std::span<std::byte> buffer) {
    std::size_t done = 0;
    Patience patience;
    while (done < buffer.size()) {
        std::span<const double> row = next_kept_row();
        if (row.empty() && !table_ended_ && (done == 0 || table_.await(patience))) row = table_.next_row();
        if (row.empty()) break;
        follow_ramps(row);
        for (const std::size_t column : columns_) {
            std::memcpy(&buffer[done], &row[column], sizeof(double));
            done += sizeof(double);
        }
    }
    if (done == 0) warn_of_ramps();
    return done;
}

void RowSource::follow_ramps(std::span<const double> row) {
    std::erase_if(ramps_, [&](const Ramp& ramp) { return row[ramp.column] < ramp.last; });
    for (Ramp& ramp : ramps_) {
        if (row[ramp.column] > ramp.last) ++ramp.rises;
        ramp.last = row[ramp.column];
    }
}

void RowSource::warn_of_ramps() {
    constexpr std::uint64_t many_rises = 16;
    const auto ramp = std::ranges::find_if(ramps_, [](const Ramp& kept) { return kept.rises > many_rises; });
    if (ramp == ramps_.end()) return;
    reporter_->warning(
        fmt::format("{}: column {} only ever rises, but was taken as a channel. If it is time or "
                    "a counter, pick the signal with --column",
                    info().name, ramp->column + 1));
    ramps_.clear();
}

std::span<const double> RowSource::next_kept_row() {
    if (block_offset_ == block_.size()) {
        if (kept_offset_ == kept_.size()) return {};
        block_.resize(
            std::min(round_up(block_values, row_values_), (kept_.size() - kept_offset_) / sizeof(double)));
        kept_.read_at(kept_offset_, std::as_writable_bytes(std::span(block_)));
        kept_offset_ += block_.size() * sizeof(double);
        block_offset_ = 0;
    }
    return std::span(block_).subspan(std::exchange(block_offset_, block_offset_ + row_values_), row_values_);
}

void RowSource::flush_block() {
    if (!block_.empty()) kept_.append(std::as_bytes(std::span(block_)));
    block_.clear();
}

}  // namespace fftpipe::text
