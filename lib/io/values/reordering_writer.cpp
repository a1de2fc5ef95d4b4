#include "io/values/reordering_writer.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe {
namespace {

/// Stays in the cache between permuting and writing.
constexpr std::uint64_t scratch_bytes = 384 << 10;

}  // namespace

ReorderingWriter::ReorderingWriter(const ArrayInfo& array, std::vector<std::size_t> order, Consumer consumer,
                                   Transposer::Placer placer)
    : sizes_(array.sizes()),
      order_(std::move(order)),
      value_bytes_(array.type.bytes()),
      step_bytes_(array.step_bytes()),
      consumer_(std::move(consumer)) {
    if (keeps_steps_apart(sizes_, order_)) return;
    if (Transposer::suits(order_, step_bytes_)) {
        transposer_.emplace(sizes_, order_, value_bytes_, std::move(placer));
    } else {
        spool_.emplace();
    }
}

void ReorderingWriter::write(std::span<const std::byte> steps) {
    if (steps.empty()) return;
    if (spool_) return spool_->append(steps);
    sizes_.front() = 1;
    if (!transposer_ && Permutation(sizes_, order_, value_bytes_).moves_nothing()) return consumer_(steps);
    if (!partial_.empty()) {
        const std::size_t count = std::min(steps.size(), step_bytes_ - partial_.size());
        partial_.resize(partial_.size() + count);
        std::ranges::copy(steps.first(count), partial_.end() - static_cast<std::ptrdiff_t>(count));
        steps = steps.subspan(count);
        if (partial_.size() < step_bytes_) return;
        write_permuted(partial_);
    }
    const std::size_t whole = steps.size() - steps.size() % step_bytes_;
    write_permuted(steps.first(whole));
    partial_.assign(steps.begin() + whole, steps.end());
}

void ReorderingWriter::write_permuted(std::span<const std::byte> steps) {
    if (transposer_) return transposer_->write(steps);
    const std::uint64_t piece = std::max<std::uint64_t>(1, scratch_bytes / step_bytes_) * step_bytes_;
    const auto permute = [&](std::uint64_t index, Scratch& memory) {
        const std::span<std::byte> result = memory.take(std::min(piece, steps.size() - index * piece));
        std::vector<std::uint64_t> sizes = sizes_;
        sizes.front() = result.size() / step_bytes_;
        Permutation(sizes, order_, value_bytes_).apply(&steps[index * piece], result.data());
        return result;
    };
    make_in_order(ceil_div(steps.size(), piece), permute, consumer_);
}

void ReorderingWriter::finish(const ArrayInfo& whole) {
    if (transposer_) transposer_->finish(consumer_);
    if (!spool_) return;
    PermutedReader reader(*spool_, Permutation(whole.sizes(), order_, value_bytes_));
    for (auto piece = reader.next(); !piece.empty(); piece = reader.next()) consumer_(piece);
}

}  // namespace fftpipe
