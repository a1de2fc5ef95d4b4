#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fftpipe {

/// Bytes that can be read in any order.
class StoredBytes {
public:
    virtual ~StoredBytes() = default;
    /// Fills all of `buffer`.
    virtual void read_at(std::uint64_t offset, std::span<std::byte> buffer) = 0;
};

/// Keeps bytes for a second pass: a few megabytes in memory, and more in a nameless file under TMPDIR, which
/// is never mapped and so adds nothing to resident memory.
class Spool final : public StoredBytes {
public:
    Spool() = default;
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;
    ~Spool() override;

    std::uint64_t size() const { return size_; }
    void append(std::span<const std::byte> bytes) { write_at(size_, bytes); }
    void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
    void read_at(std::uint64_t offset, std::span<std::byte> buffer) override;

private:
    std::vector<std::byte> memory_;
    int descriptor_ = -1;
    std::uint64_t size_ = 0;
};

}  // namespace fftpipe
