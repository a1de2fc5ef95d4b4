#pragma once

#include <memory>
#include <string>

// What cl_command_queue and cl_mem point to, so that no OpenCL header is needed here.
struct _cl_command_queue;
struct _cl_mem;

namespace fftpipe {

class Device;

/// A device and the programs built for it. Copies share them, and so may threads.
class __attribute__((visibility("default"))) Context {
public:
    /// `device` is auto, gpu, cpu, builtin, an index or a part of a name. `auto` is a GPU if there is one
    /// that works, and else the built-in device.
    explicit Context(const std::string& device = "auto");
    /// Works in the context and on the device of the caller's in-order `queue`, which it retains.
    explicit Context(_cl_command_queue* queue);

    const std::string& device_name() const;

private:
    friend class Fft;
    friend class Job;
    friend class Spectrogram;
    std::shared_ptr<_cl_command_queue> queue_;
    std::shared_ptr<Device> device_;
};

}  // namespace fftpipe
