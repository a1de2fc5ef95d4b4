#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "device/opencl/api.hpp"

namespace fftpipe {

/// Enqueues kernels so that queues may share them.
///
/// PoCL 3 loads a kernel anew for a launch wider than all before it, and aborts in
/// `pocl_release_dlhandle_cache` if a narrower one is still running. So on PoCL such a launch runs alone, and
/// all others overlap freely.
class LaunchGate {
public:
    explicit LaunchGate(bool is_pocl) : is_pocl_(is_pocl) {}

    void enqueue(const cl::CommandQueue& queue, const cl::Kernel& kernel, std::size_t items,
                 std::size_t group);

private:
    struct History {
        std::size_t widest = 0;
        /// Unfinished launches: the widest, and those after it.
        std::vector<cl::Event> lone;
        std::vector<cl::Event> overlapping;
    };

    const bool is_pocl_;
    std::mutex mutex_;
    std::map<cl_program, History> programs_;
};

}  // namespace fftpipe
