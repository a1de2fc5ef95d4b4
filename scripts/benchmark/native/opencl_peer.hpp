#pragma once

#include <CL/opencl.hpp>

#include "peer.hpp"

namespace fftpipe::peer {

/// The first device of the requested kind, with the trial's input on it.
struct OpenClPeer {
    OpenClPeer(const Request& request, reference::Trial& trial);

    /// Times `launch`, and reads `output` back.
    Timing time(reference::Trial& trial, const std::function<void()>& launch) const;

    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    cl::Buffer input;
    cl::Buffer output;
};

/// Throws unless a library's `status` is 0.
void require_success(int status, const char* step);

}  // namespace fftpipe::peer
