#include "io/bytes/mapped_appender.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t huge_page = 2 << 20;
constexpr std::uint64_t trial_bytes = 16 * huge_page;
/// MADV_POPULATE_WRITE, of Linux 5.14. It returns an error where touching the page would raise SIGBUS.
constexpr int populate_for_writing = 23;

/// On these, space that is set aside stays so, and a later fault cannot fail for lack of it.
bool keeps_reservations(int descriptor) {
    struct statfs system {};
    return fstatfs(descriptor, &system) == 0 &&
           (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC ||
            system.f_type == TMPFS_MAGIC);
}

}  // namespace

void MappedAppender::append(std::span<const std::byte> bytes,
                            const std::function<void(std::span<const std::byte>, std::uint64_t)>& write_at) {
    const bool large = bytes.size() >= 2 * huge_page && can_map_;
    const auto start = std::chrono::steady_clock::now();
    const bool maps = large && prefers_mapping();
    if (maps) can_map_ = write_mapped(bytes);
    if (!maps || !can_map_) write_at(bytes, end_);
    end_ += bytes.size();
    if (!large) return;
    Trial& trial = maps ? mapped_ : plain_;
    trial.bytes += bytes.size();
    trial.time += std::chrono::steady_clock::now() - start;
}

bool MappedAppender::trim() const {
    return !has_reserved_ || ftruncate(descriptor_, static_cast<off_t>(end_)) == 0;
}

bool MappedAppender::prefers_mapping() const {
    if (plain_.bytes < trial_bytes || pool_cores() == 1) return false;
    return mapped_.bytes < trial_bytes || mapped_.time / static_cast<double>(mapped_.bytes) <
                                              plain_.time / static_cast<double>(plain_.bytes);
}

bool MappedAppender::write_mapped(std::span<const std::byte> bytes) {
    if (!has_reserved_ && !keeps_reservations(descriptor_)) return false;
    has_reserved_ = true;
    const std::uint64_t lead = end_ % huge_page;
    const auto offset = static_cast<off_t>(end_ - lead);
    const std::uint64_t length = round_up(lead + bytes.size(), huge_page);
    if (fallocate(descriptor_, 0, offset, static_cast<off_t>(length)) != 0) return false;
    void* const mapping = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, offset);
    if (mapping == MAP_FAILED) return false;
    madvise(mapping, length, MADV_HUGEPAGE);
    std::atomic<bool> succeeded = true;
    parallel_for(length / huge_page, 1, [&](std::uint64_t first, std::uint64_t end) {
        auto* const pages = static_cast<std::byte*>(mapping);
        for (std::uint64_t at = first * huge_page; at < end * huge_page && succeeded; at += huge_page) {
            if (madvise(pages + at, huge_page, populate_for_writing) != 0) {
                succeeded = false;
                return;
            }
            const std::uint64_t from = std::max(at, lead);
            std::copy_n(&bytes[from - lead], std::min(at + huge_page, lead + bytes.size()) - from,
                        pages + from);
            madvise(pages + at, huge_page, MADV_DONTNEED);  // the file keeps them, and we do not grow
        }
    });
    munmap(mapping, length);
    return succeeded;
}

}  // namespace fftpipe
