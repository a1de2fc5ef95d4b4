#pragma once

#include "plan/launch.hpp"

namespace fftpipe {

/// Sets `prefetch_bytes` and `can_stream`, for the serial schedule on a real CPU.
void add_cache_hints(Launch& launch);

}  // namespace fftpipe
