#pragma once

#include <memory>

#include "opencl/transform.hpp"

struct _cl_mem;

namespace fftpipe {

/// Enqueues transforms on one in-order queue, and keeps the scratch memory that they need.
class Runner {
public:
    Runner(Device& device, _cl_command_queue* queue);
    ~Runner();

    /// The buffers are distinct, and at least as large as `input_bytes` and `output_bytes` say.
    void enqueue(const Transform& transform, const Rows& rows, _cl_mem* input, _cl_mem* output);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fftpipe
