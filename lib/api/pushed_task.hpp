#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "device/device.hpp"
#include "run/job.hpp"

namespace fftpipe {

/// Runs a job with f32 results on a signal that is pushed into it. A task pulls its input, so it lives on a
/// thread of its own that takes turns with the caller's: only one of the two runs at a time.
class PushedTask {
public:
    PushedTask(std::shared_ptr<Device> device, const JobDefinition& job, SourceInfo input,
               Reporter* reporter);
    ~PushedTask();

    const ArrayInfo& output() const { return task_.output; }

    /// Returns the output that these whole steps of the input lead to.
    std::vector<float> push(std::span<const std::byte> values);
    std::vector<float> finish();

private:
    class Inlet;
    enum class Input { open, ended, abandoned };
    enum class Turn { caller, task };

    std::vector<float> take_turn(Input input);
    void hand_over(Input input);
    /// Returns once the turn has come back.
    void pass_turn(std::unique_lock<std::mutex>& lock, Turn next);
    std::size_t read_pushed(std::span<std::byte> buffer);
    void work();

    const std::shared_ptr<Device> device_;
    Reporter silent_;
    Reporter& reporter_;
    Array results_;
    const MemoryDestination destination_{results_};
    Task task_;
    const std::unique_ptr<const Transform> transform_;

    std::span<const std::byte> pushed_;
    Input input_ = Input::open;
    bool stopped_ = false;
    std::exception_ptr failure_;

    Turn turn_ = Turn::caller;
    std::mutex mutex_;
    std::condition_variable turn_changed_;
    /// Held by the task's thread whenever it runs.
    std::unique_lock<std::mutex> task_lock_{mutex_, std::defer_lock};
    std::thread thread_;
};

}  // namespace fftpipe
