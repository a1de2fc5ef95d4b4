#pragma once

#include <future>
#include <memory>
#include <string>

#include "device/open_device.hpp"
#include "pipeline/run/stream.hpp"

namespace fftpipe {

/// Runs one task, with the device's start-up hidden behind the opening and decoding of the input.
/// Destroying it waits for that start-up and tears the device down, which a process about to exit can spare.
class TaskRunner {
public:
    /// Starts loading drivers. `device` is as `open_device` takes it.
    explicit TaskRunner(std::string device);

    void run(Task& task, Pace pace, Reporter& reporter);

private:
    void wait_for_device(const Task& task);

    const std::string wanted_;
    OpenedDevice opened_;
    std::future<void> preloading_;
    std::future<OpenedDevice> opening_;
};

/// `prompt` for an input that may be live: all but a regular file.
Pace pace_for(const std::string& path);

}  // namespace fftpipe
