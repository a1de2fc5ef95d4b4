#include "opencl/environment.hpp"

#include <cstdlib>

#include "opencl/cache_folder.hpp"

namespace fftpipe {

void tune_runtime_environment() {
    // PoCL lists no devices when it cannot write to its own cache.
    if (!cache_folder().empty()) ::setenv("POCL_CACHE_DIR", (cache_folder() / "pocl").c_str(), 0);
    // Our kernels fix their work-group size, so compiling each again for its first launch gains nothing.
    ::setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
}

}  // namespace fftpipe
