#include "io/values/reorder.hpp"

#include <algorithm>
#include <numeric>

#include "core/thread_pool.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe {
namespace {

/// A source's values as an array to permute. It differs from the source's own where complex values are split.
struct Rearrangement {
    std::vector<std::uint64_t> sizes;
    std::vector<std::size_t> order;
    std::size_t value_bytes = 0;

    Permutation of_steps(std::uint64_t steps) const {
        std::vector<std::uint64_t> part = sizes;
        part.front() = steps;
        return {part, order, value_bytes};
    }
};

/// Reads an array that is stored whole, in any order.
class StoredReordering final : public Source {
public:
    StoredReordering(std::unique_ptr<Source> source, std::unique_ptr<Spool> spool, StoredBytes& stored,
                     const Permutation& permutation, SourceInfo result)
        : source_(std::move(source)), spool_(std::move(spool)), stored_(stored), info_(std::move(result)) {
        if (!permutation.moves_nothing()) reader_.emplace(stored_, permutation);
    }

    const SourceInfo& info() const override { return info_; }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::uint64_t step = info_.array.step_bytes();
        const std::uint64_t left = info_.array.dimensions.front().size * step - position_;
        buffer = buffer.first(std::min(left, buffer.size() / step * step));
        if (!reader_) stored_.read_at(position_, buffer);
        for (std::size_t done = 0; reader_ && done < buffer.size();) {
            if (piece_.empty()) piece_ = reader_->next();
            const std::size_t count = std::min(piece_.size(), buffer.size() - done);
            parallel_copy(piece_.first(count), buffer.data() + done);
            piece_ = piece_.subspan(count);
            done += count;
        }
        position_ += buffer.size();
        return buffer.size();
    }

private:
    std::unique_ptr<Source> source_;
    std::unique_ptr<Spool> spool_;
    StoredBytes& stored_;  ///< one of the two above
    SourceInfo info_;
    std::optional<PermutedReader> reader_;
    std::span<const std::byte> piece_;
    std::uint64_t position_ = 0;
};

/// Permutes step by step. A step of the source is a whole number of the result's.
class StreamingReordering final : public Source {
public:
    StreamingReordering(std::unique_ptr<Source> source, Rearrangement change, SourceInfo result)
        : source_(std::move(source)), change_(std::move(change)), info_(std::move(result)) {}

    const SourceInfo& info() const override { return info_; }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t bytes = produce(buffer);
        bytes_done_ += bytes;
        if (bytes == 0) {
            info_.array.dimensions.front().size = bytes_done_ / info_.array.step_bytes();
            info_.array.take_signal_length(source_->info().array);
        }
        return bytes;
    }

private:
    std::size_t produce(std::span<std::byte> buffer) {
        if (pending_.empty()) {
            if (buffer.size() >= source_->info().array.step_bytes()) return read_source_steps(buffer);
            split_step_.resize(source_->info().array.step_bytes());
            pending_ = std::span(split_step_).first(read_source_steps(split_step_));
        }
        const std::uint64_t step = info_.array.step_bytes();
        const std::size_t count = std::min(pending_.size(), buffer.size() / step * step);
        std::copy_n(pending_.data(), count, buffer.data());
        pending_ = pending_.subspan(count);
        return count;
    }

    std::size_t read_source_steps(std::span<std::byte> buffer) {
        if (change_.of_steps(1).moves_nothing()) return source_->read(buffer);
        const std::size_t bytes =
            read_some(*source_, block_, buffer.size() / source_->info().array.step_bytes()).size();
        change_.of_steps(bytes / source_->info().array.step_bytes()).apply(block_.data(), buffer.data());
        return bytes;
    }

    std::unique_ptr<Source> source_;
    Rearrangement change_;
    SourceInfo info_;
    Scratch block_;
    std::vector<std::byte> split_step_;
    std::span<const std::byte> pending_;  ///< the rest of `split_step_`
    std::uint64_t bytes_done_ = 0;
};

/// `describe` gives the result's array, once the source's has every size that it needs.
template <typename Describe>
std::unique_ptr<Source> rearrange(std::unique_ptr<Source> source, Rearrangement change, bool streams,
                                  const Describe& describe) {
    auto* stored = dynamic_cast<StoredBytes*>(source.get());
    std::unique_ptr<Spool> spool;
    if (stored == nullptr && !streams) {
        spool = std::make_unique<Spool>();
        Scratch block;
        for (std::span<const std::byte> values; !(values = read_some(*source, block)).empty();)
            spool->append(values);
        stored = spool.get();
    }
    const ArrayInfo& array = source->info().array;
    SourceInfo result = source->info();
    result.array = describe(array);
    if (result.size_hint)
        result.size_hint = *result.size_hint * array.step_bytes() / result.array.step_bytes();
    if (stored == nullptr) {
        return std::make_unique<StreamingReordering>(std::move(source), std::move(change), std::move(result));
    }
    result.size_hint = result.array.dimensions.front().size;
    const Permutation permutation = change.of_steps(array.dimensions.front().size);
    return std::make_unique<StoredReordering>(std::move(source), std::move(spool), *stored, permutation,
                                              std::move(result));
}

ArrayInfo regrouped(const ArrayInfo& array, const std::vector<DimensionGroup>& groups) {
    ArrayInfo result = array;
    result.dimensions.clear();
    result.numpy_order.clear();
    std::vector<std::optional<std::size_t>> group_of(array.dimensions.size());
    for (const DimensionGroup& group : groups) {
        std::uint64_t size = 1;
        for (const std::size_t index : group.dimensions) {
            const std::uint64_t factor = array.dimensions[index].size;
            size = size == unknown_size || factor == unknown_size ? unknown_size : size * factor;
            group_of[index] = result.dimensions.size();
        }
        result.dimensions.push_back({group.role, size});
    }
    std::vector<std::size_t> new_axis(array.numpy_order.size());
    for (std::size_t axis = 0; axis < new_axis.size(); ++axis) {
        const auto group = group_of[array.numpy_order[axis]];
        if (!group) continue;
        std::vector<std::size_t>& order = result.numpy_order;
        new_axis[axis] = std::find(order.begin(), order.end(), *group) - order.begin();
        if (new_axis[axis] == order.size()) order.push_back(*group);
    }
    if (result.parameters) {
        for (std::size_t& axis : result.parameters->axes) axis = new_axis[axis];
    }
    return result;
}

/// Splits the real from the imaginary parts of a block layout, and brings them together after the
/// permutation.
void unblock(Rearrangement& change) {
    const std::size_t last = change.sizes.size() - 1;
    change.sizes.insert(change.sizes.end() - 1, 2);
    std::replace(change.order.begin(), change.order.end(), last, last + 1);
    change.order.push_back(last);
    change.value_bytes /= 2;
}

}  // namespace

std::unique_ptr<Source> reorder(std::unique_ptr<Source> source, const std::vector<DimensionGroup>& groups) {
    const ArrayInfo& array = source->info().array;
    Rearrangement change{array.sizes(), {}, array.type.bytes()};
    for (const DimensionGroup& group : groups) {
        change.order.insert(change.order.end(), group.dimensions.begin(), group.dimensions.end());
    }
    const std::vector<std::size_t>& first = groups.front().dimensions;
    const bool streams = keeps_steps_apart(change.sizes, change.order) &&
                         (change.sizes.front() == 1 || std::count(first.begin(), first.end(), 0) > 0);
    Layout layout = array.layout;
    if (array.type.complex && layout == Layout::block && change.sizes.size() > 1) {
        const bool same_rows = groups.back().dimensions == std::vector{change.sizes.size() - 1};
        if (!same_rows || !streams || !change.of_steps(1).moves_nothing()) {
            unblock(change);
            layout = Layout::interleaved;
        }
    }
    return rearrange(std::move(source), std::move(change), streams, [&](const ArrayInfo& known) {
        ArrayInfo result = regrouped(known, groups);
        result.layout = layout;
        return result;
    });
}

std::unique_ptr<Source> interleave(std::unique_ptr<Source> source, std::size_t parts, ArrayInfo result) {
    const ArrayInfo& array = source->info().array;
    Rearrangement change{array.sizes(), std::vector<std::size_t>(array.dimensions.size()),
                         array.type.bytes()};
    std::iota(change.order.begin(), change.order.end(), 0);
    std::rotate(change.order.begin() + parts, change.order.begin() + parts + 1, change.order.end());
    return rearrange(std::move(source), std::move(change), parts != 0,
                     [&](const ArrayInfo&) { return result; });
}

}  // namespace fftpipe
