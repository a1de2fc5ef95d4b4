#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>

namespace fftpipe::batch {

class Worker;

/// Puts the steps of several workers in order, as the members of a tar need it. It has no thread of its own:
/// whoever brings the step that is due runs that, and all that were waiting for it.
class Sequencer {
public:
    /// Turns count from 0. `bytes` is the memory that `step` holds. If a step throws, no later one runs.
    void submit(std::uint64_t turn, std::uint64_t bytes, std::function<void()> step);
    /// Holds the worker back from working towards `turn` while the steps that wait hold too much.
    void wait_for_room(std::uint64_t turn, Worker& worker);

private:
    struct Step {
        std::uint64_t bytes = 0;
        std::function<void()> run;
    };

    std::mutex mutex_;
    std::condition_variable moved_on_;
    std::map<std::uint64_t, Step> waiting_;
    std::uint64_t waiting_bytes_ = 0;
    std::uint64_t due_ = 0;
};

}  // namespace fftpipe::batch
