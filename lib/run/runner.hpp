#pragma once

#include <future>
#include <memory>
#include <string>

#include "device/device_cache.hpp"
#include "run/chunk_loop.hpp"
#include "run/job.hpp"

namespace fftpipe {

/// Runs a job on one input, with the device's start-up hidden behind the opening and decoding of that.
/// Destroying it waits for the start-up and tears the device down, which a process about to exit can spare.
class Runner {
public:
    /// `device` is as `open_device` takes it, and not empty. Runners that share `devices` share their plans.
    explicit Runner(std::string device,
                    std::shared_ptr<DeviceCache> devices = std::make_shared<DeviceCache>())
        : wanted_(std::move(device)), devices_(std::move(devices)) {}
    explicit Runner(std::shared_ptr<Device> device) : opened_{std::move(device)} {}

    void run(const JobDefinition& job, const Entry& input, const Destination& destination,
             Reporter& reporter);

private:
    OpenedDevice open_for(const FftProblem& problem, const Workload& workload, Reporter& reporter) const;
    void open_device_for(const Task& task, ChunkLoop& loop, bool live, Reporter& reporter);
    void wait_for_device(const Task& task);
    /// Returns as `ChunkLoop::run` does.
    bool run_frames(ChunkLoop& loop, Delivery& delivery, std::uint64_t most_frames = unknown_size) const;
    void move_to_driver_if_long(const Task& task, ChunkLoop& loop, Delivery& delivery, Reporter& reporter);

    const std::string wanted_;
    const std::shared_ptr<DeviceCache> devices_;
    OpenedDevice opened_;
    std::future<void> preloading_;
    std::future<OpenedDevice> opening_;
};

}  // namespace fftpipe
