#include "core/scratch.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "core/arithmetic.hpp"

namespace fftpipe {

std::span<std::byte> Scratch::take(std::size_t bytes, std::size_t kept) {
    if (bytes <= capacity_) return {data(), bytes};
    constexpr std::size_t page_bytes = 4096;
    constexpr std::size_t huge_page_bytes = 2 << 20;
    const std::size_t alignment = bytes >= huge_page_bytes / 4 ? huge_page_bytes : page_bytes;
    const std::size_t capacity = round_up(bytes, alignment);
    std::unique_ptr<std::byte, Free> larger(static_cast<std::byte*>(std::aligned_alloc(alignment, capacity)));
    if (!larger) throw std::bad_alloc();
    if (alignment == huge_page_bytes) ::madvise(larger.get(), capacity, MADV_HUGEPAGE);
    std::copy_n(data(), kept, larger.get());
    memory_ = std::move(larger);
    capacity_ = capacity;
    return {data(), bytes};
}

}  // namespace fftpipe
