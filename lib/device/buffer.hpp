#pragma once

#include <cstddef>
#include <span>

#include "core/scratch.hpp"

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

/// A CPU's buffer.
struct HostBuffer final : Buffer {
    explicit HostBuffer(std::size_t size);

private:
    Scratch memory_;
};

}  // namespace fftpipe
