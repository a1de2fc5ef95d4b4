// What the libraries that run on the host share.
#pragma once

#include "peer.hpp"

namespace fftpipe::peer {

/// Plans a transform between two arrays, which it may overwrite, and returns the call that runs it.
using CpuPlanner = std::function<void()> (*)(const Request&, int threads, void* input, void* output);

/// On all allowed cores, and in the same kind of memory as fftpipe's own buffers.
Timing time_on_cpu(const Request& request, reference::Trial& trial, CpuPlanner plan);

}  // namespace fftpipe::peer
