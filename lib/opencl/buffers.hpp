#pragma once

#include <span>

#include "opencl/device_state.hpp"

namespace fftpipe {

/// A buffer in the device's memory. On a CPU that is ours, in huge pages: faulting in small ones can take
/// longer than the transform.
cl::Buffer device_buffer(const Device::State& device, std::size_t bytes);

/// Replaces `buffer` if it is smaller than `bytes`.
void grow(cl::Buffer& buffer, const Device::State& device, std::size_t bytes);

/// A device buffer with host memory to fill it from or read it into. On a CPU the two are the same memory.
class StagedBuffer {
public:
    StagedBuffer(const Device::State& device, cl::CommandQueue queue, std::size_t bytes);
    ~StagedBuffer();
    StagedBuffer(const StagedBuffer&) = delete;
    StagedBuffer& operator=(const StagedBuffer&) = delete;

    std::span<std::byte> host() const { return host_; }
    const cl::Buffer& buffer() const { return buffer_; }
    /// These two only enqueue.
    void upload(std::size_t bytes) const;
    void download(std::size_t bytes) const;

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    cl::Buffer pinned_;
    std::span<std::byte> host_;
};

}  // namespace fftpipe
