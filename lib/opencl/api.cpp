#include "opencl/api.hpp"

#include <spdlog/fmt/fmt.h>

#include "fftpipe/error.hpp"

namespace fftpipe {

void throw_translated(const cl::Error& error) {
    const cl_int code = error.err();
    const bool full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
                      code == CL_INVALID_BUFFER_SIZE;
    throw Error(fmt::format("the OpenCL device {} ({} gave error {}); {}try another with --device",
                            full ? "ran out of memory" : "failed", error.what(), code,
                            full ? "use a shorter transform, or " : ""));
}

}  // namespace fftpipe
