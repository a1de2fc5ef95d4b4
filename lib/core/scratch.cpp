#include "core/scratch.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <new>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t huge_page_bytes = 2 << 20;
constexpr std::size_t largest_spare = 4 << 20;

std::atomic<bool> keeps_spares = false;

/// The places for freed blocks of this size. They need no lock, which `fork` could leave locked.
std::span<std::atomic<std::byte*>> spares_of(std::size_t capacity) {
    static std::array<std::array<std::atomic<std::byte*>, 6>, std::bit_width(largest_spare)> spares;
    if (!keeps_spares || capacity > largest_spare || !std::has_single_bit(capacity)) return {};
    return spares[std::countr_zero(capacity)];
}

std::byte* allocate_block(std::size_t alignment, std::size_t capacity) {
    for (std::atomic<std::byte*>& place : spares_of(capacity)) {
        if (std::byte* const spare = place.exchange(nullptr)) return spare;
    }
    auto* const block = static_cast<std::byte*>(std::aligned_alloc(alignment, capacity));
    if (block == nullptr) throw std::bad_alloc();
    if (alignment == huge_page_bytes) ::madvise(block, capacity, MADV_HUGEPAGE);
    return block;
}

}  // namespace

void Scratch::keep_spares() {
    keeps_spares = true;
}

void Scratch::Free::operator()(std::byte* memory) const {
    for (std::atomic<std::byte*>& place : spares_of(capacity)) {
        if (std::byte* empty = nullptr; place.compare_exchange_strong(empty, memory)) return;
    }
    std::free(memory);
}

std::span<std::byte> Scratch::take(std::size_t bytes, std::size_t kept) {
    if (bytes <= memory_.get_deleter().capacity) return {data(), bytes};
    const std::size_t alignment = bytes >= huge_page_bytes / 4 ? huge_page_bytes : page_bytes;
    std::size_t capacity = round_up(bytes, alignment);
    if (keeps_spares && capacity < largest_spare) capacity = std::bit_ceil(capacity);
    std::unique_ptr<std::byte, Free> larger(allocate_block(alignment, capacity), {capacity});
    std::copy_n(data(), kept, larger.get());
    memory_ = std::move(larger);
    return {data(), bytes};
}

}  // namespace fftpipe
