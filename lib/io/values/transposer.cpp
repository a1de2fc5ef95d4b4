#include "io/values/transposer.hpp"

#include <algorithm>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/framing.hpp"
#include "core/thread_pool.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t transposed_block_bytes = 1 << 20;
/// Each run costs a system call.
constexpr std::uint64_t shortest_run = 256;

}  // namespace

bool Transposer::suits(const std::vector<std::size_t>& order, std::uint64_t step_bytes) {
    return order.back() == 0 && step_bytes <= transposed_block_bytes / shortest_run;
}

Transposer::Transposer(std::vector<std::uint64_t> sizes, std::vector<std::size_t> order,
                       std::size_t value_bytes, Placer placer)
    : sizes_(std::move(sizes)),
      order_(std::move(order)),
      value_bytes_(value_bytes),
      placer_(sizes_.front() != unknown_size ? std::move(placer) : nullptr),
      rows_(product(std::vector(sizes_.begin() + 1, sizes_.end()))),
      block_steps_(std::min(sizes_.front(), transposed_block_bytes / (rows_ * value_bytes))) {}

void Transposer::write(std::span<const std::byte> steps) {
    const std::uint64_t step = rows_ * value_bytes_;
    while (!steps.empty()) {
        if (steps_waiting_ == block_steps_) store_block();
        const std::uint64_t count = std::min(steps.size() / step, block_steps_ - steps_waiting_);
        const std::uint64_t kept = steps_waiting_ * step;
        std::copy_n(steps.data(), count * step, &block_.take(kept + count * step, kept)[kept]);
        steps_waiting_ += count;
        steps = steps.subspan(count * step);
    }
}

std::span<const std::byte> Transposer::transposed_block() {
    std::vector<std::uint64_t> sizes = sizes_;
    sizes.front() = steps_waiting_;
    const std::span<std::byte> result = transposed_.take(product(sizes) * value_bytes_);
    Permutation(sizes, order_, value_bytes_).apply(block_.data(), result.data());
    return result;
}

void Transposer::store_block() {
    const std::span<const std::byte> runs = transposed_block();
    const std::uint64_t run = steps_waiting_ * value_bytes_;
    if (!placer_) spool_.append(runs);
    for (std::uint64_t row = 0; placer_ && row < rows_; ++row)
        placer_((row * sizes_.front() + steps_stored_) * value_bytes_, runs.subspan(row * run, run));
    steps_stored_ += std::exchange(steps_waiting_, 0);
}

void Transposer::finish(const Consumer& consumer) {
    if (steps_stored_ == 0) return consumer(transposed_block());
    store_block();
    if (!placer_) read_rows(consumer);
}

void Transposer::read_rows(const Consumer& consumer) {
    // A piece has as many runs as a block, so it is as large.
    const std::uint64_t blocks = ceil_div(steps_stored_, block_steps_);
    const auto gather = [&](std::uint64_t piece, Scratch& memory) {
        const std::span<std::byte> bytes = memory.take(block_steps_ * rows_ * value_bytes_);
        std::size_t filled = 0;
        for (std::uint64_t index = piece * rows_; index < (piece + 1) * rows_; ++index) {
            const std::uint64_t first_step = index % blocks * block_steps_;
            const std::uint64_t run = std::min(block_steps_, steps_stored_ - first_step) * value_bytes_;
            spool_.read_at(first_step * rows_ * value_bytes_ + index / blocks * run,
                           bytes.subspan(filled, run));
            filled += run;
        }
        return bytes.first(filled);
    };
    make_in_order(blocks, gather, consumer);
}

}  // namespace fftpipe
