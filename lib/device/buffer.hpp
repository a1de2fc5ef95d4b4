#pragma once

#include <cstddef>
#include <span>

namespace fftpipe {

/// Memory that a device's kernels read and write.
struct Buffer {
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    virtual ~Buffer() = default;

    std::size_t bytes = 0;
    /// Where the host fills or reads it, if it can: the memory itself on a CPU, and a pinned copy on a GPU.
    std::span<std::byte> host;
};

/// A CPU's buffer. A large one is in huge pages: faulting in small ones can take longer than the transform.
struct HostBuffer final : Buffer {
    explicit HostBuffer(std::size_t size);
    ~HostBuffer() override;
};

}  // namespace fftpipe
