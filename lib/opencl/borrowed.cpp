#include "opencl/borrowed.hpp"

#include "fftpipe/error.hpp"
#include "opencl/api.hpp"

namespace fftpipe {

std::shared_ptr<_cl_command_queue> retain_queue(cl_command_queue queue) {
    return translating_errors([&] {
        const auto owner = std::make_shared<cl::CommandQueue>(queue, true);
        if ((owner->getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
            throw UsageError("a plan's launches depend on each other, so they need an in-order queue");
        }
        return std::shared_ptr<_cl_command_queue>(owner, queue);
    });
}

std::size_t buffer_bytes(cl_mem buffer) {
    return translating_errors([&] { return cl::Buffer(buffer, true).getInfo<CL_MEM_SIZE>(); });
}

}  // namespace fftpipe
