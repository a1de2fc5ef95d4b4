#include "io/bytes/spool.hpp"

#include <unistd.h>

#include <algorithm>

namespace fftpipe {
namespace {

constexpr std::uint64_t spool_memory_bytes = 8 << 20;

}  // namespace

void Spool::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
    size_ = std::max(size_, offset + bytes.size());
    if (size_ <= spool_memory_bytes) {
        // Untouched pages cost nothing, and growing in place saves copies. Small spools may be many.
        if (!memory_.empty() && size_ > spool_memory_bytes / 16) memory_.reserve(spool_memory_bytes);
        if (offset == memory_.size()) {
            memory_.insert(memory_.end(), bytes.begin(), bytes.end());
        } else {
            memory_.resize(size_);
            std::copy(bytes.begin(), bytes.end(), memory_.data() + offset);
        }
        return;
    }
    if (file_.get() < 0) {
        file_ = temporary_file();
        write_temporary(file_, std::exchange(memory_, {}));
    }
    lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET);
    write_temporary(file_, bytes);
}

void Spool::read_at(std::uint64_t offset, std::span<std::byte> buffer) {
    static const std::string name = "a temporary file";
    if (file_.get() >= 0) return require_all_read(read_file_at(file_, offset, buffer, name), buffer, name);
    std::copy_n(memory_.data() + offset, buffer.size(), buffer.data());
}

void Spool::replay(const std::function<void(std::span<const std::byte>)>& take) {
    if (file_.get() < 0) return take(memory_);
    std::vector<std::byte> block(1 << 20);
    for (std::uint64_t offset = 0; offset < size_; offset += block.size()) {
        block.resize(std::min<std::uint64_t>(block.size(), size_ - offset));
        read_at(offset, block);
        take(block);
    }
}

}  // namespace fftpipe
