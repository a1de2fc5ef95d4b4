#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "batch/clip_run.hpp"
#include "batch/shared_device.hpp"
#include "core/work_queue.hpp"
#include "device/slot.hpp"

namespace fftpipe::batch {

/// One thread's share of a batch. It decodes clips until they are worth a launch, then launches and writes
/// them all. Workers overlap each other's decoding, device work and writing, so they need no queues between
/// them.
class Worker {
public:
    /// It takes a core for the thread that makes it. `stopped` says that another worker has failed.
    Worker(SharedDevice& device, std::size_t workers, const std::atomic<bool>& stopped);

    std::size_t workers() const { return workers_; }
    bool is_stopped() const { return stopped_; }

    /// `share` is the clip's part of the batch. If that is large and the clip long, its own chunks overlap on
    /// more threads. Any clip gets the cores of workers that have ended.
    void take(const std::shared_ptr<ClipRun>& clip, double share);
    /// Completes all that was taken.
    void flush();

    /// Lends its core to the other workers while `wait` blocks.
    template <typename Wait>
    void idle(const Wait& wait) {
        core_.reset();
        wait();
        core_.emplace();
    }

private:
    struct HeldChunk {
        std::shared_ptr<ClipRun> clip;  ///< null once delivered
        Chunk chunk;
        const std::byte* input = nullptr;
        bool is_last = false;
        std::shared_ptr<const Transform> transform;
    };

    void hold_chunk(const std::shared_ptr<ClipRun>& clip, std::uint64_t frames);
    void run_alone(ClipRun& clip, double share);
    void launch(const std::vector<HeldChunk*>& group);

    SharedDevice& device_;
    const std::size_t workers_;
    const std::atomic<bool>& stopped_;
    std::optional<WorkQueue::OwnCore> core_{std::in_place};
    const std::size_t most_held_;
    std::unique_ptr<Slot> slot_;
    std::unique_ptr<std::byte[]> inputs_;  ///< of `held_`
    std::size_t inputs_used_ = 0;
    std::uint64_t launch_bytes_ = 0;
    std::vector<HeldChunk> held_;
};

}  // namespace fftpipe::batch
