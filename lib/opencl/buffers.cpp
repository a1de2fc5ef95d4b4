#include "opencl/buffers.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "core/arithmetic.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t huge_page_bytes = 2 << 20;

}  // namespace

cl::Buffer device_buffer(const Device::State& device, std::size_t bytes) {
    if (device.info.limits.gpu) return {device.context, CL_MEM_READ_WRITE, bytes};
    const std::size_t alignment = bytes >= huge_page_bytes / 4 ? huge_page_bytes : page_bytes;
    std::unique_ptr<void, decltype(&std::free)> memory(
        std::aligned_alloc(alignment, round_up(bytes, alignment)), std::free);
    if (!memory) throw cl::Error(CL_OUT_OF_HOST_MEMORY, "aligned_alloc");
    if (alignment == huge_page_bytes) ::madvise(memory.get(), round_up(bytes, alignment), MADV_HUGEPAGE);
    cl::Buffer buffer(device.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, memory.get());
    buffer.setDestructorCallback([](cl_mem, void* owned) { std::free(owned); }, memory.release());
    return buffer;
}

void grow(cl::Buffer& buffer, const Device::State& device, std::size_t bytes) {
    if (bytes == 0 || (buffer() != nullptr && buffer.getInfo<CL_MEM_SIZE>() >= bytes)) return;
    buffer = cl::Buffer();
    buffer = device_buffer(device, bytes);
}

StagedBuffer::StagedBuffer(const Device::State& device, cl::CommandQueue queue, std::size_t bytes)
    : queue_(std::move(queue)), buffer_(device_buffer(device, bytes)) {
    void* memory = buffer_.getInfo<CL_MEM_HOST_PTR>();
    if (device.info.limits.gpu) {
        pinned_ = cl::Buffer(device.context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
        memory = queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
    }
    host_ = {static_cast<std::byte*>(memory), bytes};
}

StagedBuffer::~StagedBuffer() {
    if (pinned_() != nullptr) clEnqueueUnmapMemObject(queue_(), pinned_(), host_.data(), 0, nullptr, nullptr);
    clFinish(queue_());
}

// A transfer between a buffer and its own host memory is allowed, and copies nothing.
void StagedBuffer::upload(std::size_t bytes) const {
    queue_.enqueueWriteBuffer(buffer_, CL_FALSE, 0, bytes, host_.data());
}

void StagedBuffer::download(std::size_t bytes) const {
    queue_.enqueueReadBuffer(buffer_, CL_FALSE, 0, bytes, host_.data());
}

}  // namespace fftpipe
