#include "io/values/transposer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/framing.hpp"
#include "core/thread_pool.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t most_head_bytes = 2 << 20;
constexpr std::uint64_t all_runs_bytes = 4 << 20;
/// Each run costs a system call. Linux takes those of 32 KiB as fast as a file from start to end, if they lie
/// at multiples of their size, and three times slower if they are 13 kB.
constexpr std::uint64_t longest_run = 64 << 10;
constexpr std::uint64_t widest_step = 4 << 10;

}  // namespace

bool Transposer::suits(const std::vector<std::size_t>& order, std::uint64_t step_bytes) {
    return order.back() == 0 && step_bytes <= widest_step;
}

Transposer::Transposer(std::vector<std::uint64_t> sizes, std::vector<std::size_t> order,
                       std::size_t value_bytes, Placer placer)
    : sizes_(std::move(sizes)),
      order_(std::move(order)),
      value_bytes_(value_bytes),
      placer_(sizes_.front() != unknown_size ? std::move(placer) : Placer{}),
      rows_(product(std::vector(sizes_.begin() + 1, sizes_.end()))),
      run_bytes_(std::min(std::bit_floor(all_runs_bytes / rows_), longest_run)) {}

void Transposer::write(std::span<const std::byte> steps) {
    const bool known_to_be_long =
        sizes_.front() != unknown_size && sizes_.front() > most_head_bytes / (rows_ * value_bytes_);
    if (row_bytes_ == 0 && !known_to_be_long && head_bytes_ + steps.size() <= most_head_bytes) {
        std::ranges::copy(steps, head_.take(head_bytes_ + steps.size(), head_bytes_).begin() + head_bytes_);
        head_bytes_ += steps.size();
        return;
    }
    add_to_rows({head_.data(), std::exchange(head_bytes_, 0)});
    add_to_rows(steps);
}

std::span<const std::byte> Transposer::transposed(std::span<const std::byte> steps) {
    std::vector<std::uint64_t> sizes = sizes_;
    sizes.front() = steps.size() / (rows_ * value_bytes_);
    const std::span<std::byte> result = transposed_.take(steps.size());
    Permutation(sizes, order_, value_bytes_).apply(steps.data(), result.data());
    return result;
}

void Transposer::add_to_rows(std::span<const std::byte> steps) {
    const std::uint64_t step = rows_ * value_bytes_;
    runs_.take(rows_ * run_bytes_);
    while (!steps.empty()) {
        const std::uint64_t count = std::min(steps.size(), cache_block_bytes) / step;
        const std::uint64_t bytes = count * value_bytes_;
        const std::span<const std::byte> block = transposed(steps.first(count * step));
        for (std::uint64_t row = 0; row < rows_; ++row) add_to_row(row, block.subspan(row * bytes, bytes));
        row_bytes_ += bytes;
        steps = steps.subspan(count * step);
    }
}

std::uint64_t Transposer::start_of(std::uint64_t row) const {
    return placer_.put ? placer_.start + row * sizes_.front() * value_bytes_ : 0;
}

void Transposer::add_to_row(std::uint64_t row, std::span<const std::byte> values) {
    for (std::uint64_t end = row_bytes_; !values.empty();) {
        const std::uint64_t filled = (start_of(row) + end) % run_bytes_;
        const std::uint64_t bytes = std::min(values.size(), run_bytes_ - filled);
        std::copy_n(values.data(), bytes, runs_.data() + row * run_bytes_ + filled);
        values = values.subspan(bytes);
        end += bytes;
        if (filled + bytes == run_bytes_) store_run(row, end);
    }
}

void Transposer::store_run(std::uint64_t row, std::uint64_t end) {
    const std::uint64_t filled = (start_of(row) + end - 1) % run_bytes_ + 1;
    const std::uint64_t bytes = std::min(filled, end);
    const std::span<const std::byte> run(runs_.data() + row * run_bytes_ + filled - bytes, bytes);
    if (placer_.put) return placer_.put(start_of(row) + end - bytes, run);
    spool_.write_at(((end - 1) / run_bytes_ * rows_ + row) * run_bytes_, run);
}

void Transposer::finish(const Consumer& consumer) {
    if (row_bytes_ == 0) return consumer(transposed({head_.data(), head_bytes_}));
    for (std::uint64_t row = 0; row < rows_; ++row) {
        if ((start_of(row) + row_bytes_) % run_bytes_ != 0) store_run(row, row_bytes_);
    }
    if (!placer_.put) read_rows(consumer);
}

void Transposer::read_rows(const Consumer& consumer) {
    const std::uint64_t runs_a_row = ceil_div(row_bytes_, run_bytes_);
    const std::uint64_t runs_a_piece = bytes_worth_a_thread / run_bytes_;
    const auto gather = [&](std::uint64_t piece, Scratch& memory) {
        const std::span<std::byte> bytes = memory.take(runs_a_piece * run_bytes_);
        std::size_t filled = 0;
        for (std::uint64_t index = piece * runs_a_piece;
             index < std::min((piece + 1) * runs_a_piece, rows_ * runs_a_row); ++index) {
            const std::uint64_t row = index / runs_a_row, run = index % runs_a_row;
            const std::uint64_t length = std::min(run_bytes_, row_bytes_ - run * run_bytes_);
            spool_.read_at((run * rows_ + row) * run_bytes_, bytes.subspan(filled, length));
            filled += length;
        }
        return bytes.first(filled);
    };
    make_in_order(ceil_div(rows_ * runs_a_row, runs_a_piece), gather, consumer);
}

}  // namespace fftpipe
