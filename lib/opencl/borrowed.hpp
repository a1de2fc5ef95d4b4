// OpenCL objects that a caller of the library owns.
#pragma once

#include <cstddef>
#include <memory>

struct _cl_command_queue;
struct _cl_mem;

namespace fftpipe {

/// Keeps `queue` alive. Throws `UsageError` unless it runs its commands in order.
std::shared_ptr<_cl_command_queue> retain_queue(_cl_command_queue* queue);

std::size_t buffer_bytes(_cl_mem* buffer);

}  // namespace fftpipe
