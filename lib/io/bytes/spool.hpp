#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "io/bytes/descriptor.hpp"

namespace fftpipe {

/// Bytes that can be read in any order.
class StoredBytes {
public:
    virtual ~StoredBytes() = default;
    /// Fills all of `buffer`. Threads may call it at once.
    virtual void read_at(std::uint64_t offset, std::span<std::byte> buffer) = 0;
};

/// Keeps bytes for a second pass: a few megabytes in memory, and more in a nameless temporary file, which
/// is never mapped and so adds nothing to resident memory.
class Spool final : public StoredBytes {
public:
    std::uint64_t size() const { return size_; }
    void append(std::span<const std::byte> bytes) { write_at(size_, bytes); }
    void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
    void read_at(std::uint64_t offset, std::span<std::byte> buffer) override;
    /// Gives all the bytes to `take`, in order.
    void replay(const std::function<void(std::span<const std::byte>)>& take);

private:
    std::vector<std::byte> memory_;
    Descriptor file_;
    std::uint64_t size_ = 0;
};

}  // namespace fftpipe
