#include "heap.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>

namespace fftpipe {

void start_heap_in_huge_pages() {
#ifdef __GLIBC__
    constexpr std::size_t huge_page = 2 << 20;
    constexpr std::size_t reserve = 3 * huge_page;
    mallopt(M_MMAP_THRESHOLD, 2 * reserve);
    mallopt(M_TRIM_THRESHOLD, 4 * reserve);
    // A block that reaches from the heap's top to the next huge page stays allocated, and is never touched.
    void* const top = malloc(huge_page + reserve);
    const std::size_t gap = huge_page - reinterpret_cast<std::uintptr_t>(top) % huge_page;
    if (top == nullptr || madvise(static_cast<char*>(top) + gap, reserve, MADV_HUGEPAGE) != 0)
        return free(top);
    [[maybe_unused]] static void* volatile const spacer = realloc(top, gap);
#endif
}

}  // namespace fftpipe
