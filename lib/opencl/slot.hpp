#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "opencl/transform.hpp"

namespace fftpipe {

/// A queue and the reused buffers for one chunk in flight: fill `input`, `submit`, `wait`.
/// Slots overlap each other. The memory is pinned on a GPU, and the kernels' own on a CPU.
/// One thread uses a slot at a time.
class Slot {
public:
    explicit Slot(Device& device);
    ~Slot();

    /// At least `bytes` for the next chunk. The contents stay unless the buffer has to grow.
    /// They may also be read while the chunk is in flight.
    std::span<std::byte> input(std::size_t bytes);
    /// Returns at once.
    void submit(const Transform& transform, const Rows& rows);
    /// The result, valid until the next `submit`.
    std::span<std::byte> wait();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fftpipe
