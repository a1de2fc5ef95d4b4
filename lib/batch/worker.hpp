#pragma once

#include <memory>
#include <vector>

#include "batch/file_run.hpp"
#include "batch/shared_device.hpp"
#include "device/slot.hpp"

namespace fftpipe::batch {

/// One thread's share of a batch. It decodes files until they are worth a launch, then launches and writes
/// them all. Workers overlap each other's decoding, device work and writing, so they need no queues between
/// them.
class Worker {
public:
    Worker(SharedDevice& device, std::size_t workers);

    /// `share` is the file's part of the batch. If that is large and the file long, its own chunks overlap on
    /// more threads. Any file gets the cores of workers that have ended.
    void take(const std::shared_ptr<FileRun>& file, double share);
    /// Completes all that was taken.
    void flush();

private:
    struct HeldChunk {
        std::shared_ptr<FileRun> file;  ///< null once delivered
        Chunk chunk;
        const std::byte* input = nullptr;
        bool is_last = false;
        std::shared_ptr<const Transform> transform;
    };

    void hold_chunk(const std::shared_ptr<FileRun>& file, std::uint64_t frames);
    void run_alone(FileRun& file, double share);
    void launch(const std::vector<HeldChunk*>& group);

    SharedDevice& device_;
    const std::size_t workers_;
    const std::size_t most_held_;
    std::unique_ptr<Slot> slot_;
    std::unique_ptr<std::byte[]> inputs_;  ///< of `held_`
    std::size_t inputs_used_ = 0;
    std::uint64_t launch_bytes_ = 0;
    std::vector<HeldChunk> held_;
};

}  // namespace fftpipe::batch
