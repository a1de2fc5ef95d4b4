#include "device/buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

HostBuffer::HostBuffer(std::size_t size) {
    constexpr std::size_t page_bytes = 4096;
    constexpr std::size_t huge_page_bytes = 2 << 20;
    const std::size_t alignment = size >= huge_page_bytes / 4 ? huge_page_bytes : page_bytes;
    void* const memory = std::aligned_alloc(alignment, round_up(size, alignment));
    if (memory == nullptr) throw Error("out of memory; use a shorter transform");
    if (alignment == huge_page_bytes) ::madvise(memory, round_up(size, alignment), MADV_HUGEPAGE);
    bytes = size;
    host = {static_cast<std::byte*>(memory), size};
}

HostBuffer::~HostBuffer() {
    std::free(host.data());
}

}  // namespace fftpipe
