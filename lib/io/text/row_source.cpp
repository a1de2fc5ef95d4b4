#include "io/text/row_source.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/arithmetic.hpp"

namespace fftpipe::text {
namespace {

constexpr std::size_t block_values = 16384;

double picked(std::span<const double> row, std::size_t pick) {
    return pick < row.size() ? row[pick] : 0;
}

}  // namespace

RowSource::RowSource(ByteInput input, const InputOptions& options, Reporter& reporter)
    : CountedSource({input.name(), SourceKind::text}), table_(std::move(input), options, reporter) {}

std::span<const double> RowSource::read_ahead() {
    const std::span<const double> row = table_.next_row();
    table_ended_ = row.empty();
    incoming_.insert(incoming_.end(), row.begin(), row.end());
    if (incoming_.size() >= block_values) rewind();
    return row;
}

std::vector<double> RowSource::kept_values(const Picks& picks) {
    rewind();
    std::vector<double> values;
    for (auto row = next_kept_row(); !row.empty(); row = next_kept_row()) {
        for (const std::size_t pick : picks) values.push_back(picked(row, pick));
    }
    return values;
}

void RowSource::deliver(ArrayInfo array, Picks picks, std::optional<EvenGrid> grid) {
    rewind();
    picks_ = std::move(picks);
    grid_ = std::move(grid);
    SourceInfo& source = mutable_info();
    source.array = std::move(array);
    if (table_ended_) {
        source.size_hint = source.array.dimensions.front().size =
            grid_ ? grid_->size()
                  : kept_.size() / table_.row_size() * picks_.size() / source.array.step_bytes();
    } else if (const auto bytes = table_.lines().input().size()) {
        constexpr std::size_t typical_cell_bytes = 10;
        source.size_hint = *bytes / (table_.row_size() * typical_cell_bytes);
    }
}

std::size_t RowSource::produce(std::span<std::byte> buffer) {
    std::size_t done = 0;
    const auto put = [&](double value) {
        std::memcpy(&buffer[std::exchange(done, done + sizeof value)], &value, sizeof value);
    };
    if (grid_) {
        std::vector<double> row(picks_.size());
        for (std::uint64_t index = steps_done(); index < grid_->size() && done < buffer.size(); ++index) {
            grid_->sample(index, row);
            std::ranges::for_each(row, put);
        }
        require_finite(buffer.first(done));
        return done;
    }
    Patience patience;
    for (bool has_kept_rows = true; done < buffer.size();) {
        std::span<const double> row = has_kept_rows ? next_kept_row() : std::span<const double>();
        has_kept_rows = !row.empty();
        if (row.empty() && !table_ended_ && (done == 0 || table_.lines().await(patience)))
            row = table_.next_row();
        if (row.empty()) break;
        for (const std::size_t pick : picks_) put(picked(row, pick));
    }
    return done;
}

std::span<const double> RowSource::next_kept_row() {
    const std::size_t size = table_.row_size();
    if (outgoing_offset_ == outgoing_.size()) {
        if (kept_offset_ == kept_.size()) return {};
        outgoing_.resize(
            std::min(round_up(block_values, size), (kept_.size() - kept_offset_) / sizeof(double)));
        kept_.read_at(kept_offset_, std::as_writable_bytes(std::span(outgoing_)));
        kept_offset_ += outgoing_.size() * sizeof(double);
        outgoing_offset_ = 0;
    }
    return std::span(outgoing_).subspan(std::exchange(outgoing_offset_, outgoing_offset_ + size), size);
}

/// Makes `next_kept_row` start over, with every row that was read ahead.
void RowSource::rewind() {
    if (!incoming_.empty()) kept_.append(std::as_bytes(std::span(incoming_)));
    incoming_.clear();
    kept_offset_ = 0;
    outgoing_offset_ = outgoing_.size();
}

}  // namespace fftpipe::text
