// What a launch prefetches, and what it writes past the cache.
#pragma once

#include "plan/launch.hpp"

namespace fftpipe {

/// For the serial schedule on a real CPU.
void add_cache_hints(Launch& launch);

/// For the group schedule on a GPU.
void add_gpu_cache_hints(Launch& launch);

}  // namespace fftpipe
