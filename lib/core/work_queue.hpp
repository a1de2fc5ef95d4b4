#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>

namespace fftpipe {

/// Parallel loops that run one after the other, on a pool of threads that all queues share. The pool has at
/// most `cores_allowed()` threads, and starts none until some loop is worth it. It outlasts `fork`.
class WorkQueue {
public:
    struct Loop {
        std::uint64_t count = 0;
        /// This many iterations are worth waking a thread for.
        std::uint64_t grain = 1;
        /// Does the iterations from `first` up to `end`. It must not throw, and may be run again after
        /// `fork`.
        std::function<void(std::uint64_t first, std::uint64_t end)> body;
    };

    /// Threads take work `ahead` of its need only when there is none that is needed `now`.
    enum class Need { now, ahead };

    explicit WorkQueue(Need need = Need::now) : need_(need) {}
    /// Drops what has not begun, and waits for the rest.
    ~WorkQueue();

    void push(Loop loop);
    /// Returns at once. Work too small for a thread is left to `finish`.
    void start();
    /// The caller works too, until all loops are done.
    void finish();

    /// `cores_allowed()`, less those that other threads own, and at least 1.
    static std::size_t cores();

    /// While this lasts, its thread counts as one of the pool's, so the pool leaves it a core. A thread has
    /// one at most.
    class OwnCore {
    public:
        OwnCore();
        OwnCore(const OwnCore&) = delete;
        OwnCore& operator=(const OwnCore&) = delete;
        ~OwnCore();
    };

    /// While this lasts, its thread's loops wake no other thread. That suits brief work on data in this
    /// core's cache.
    class Alone {
    public:
        Alone();
        Alone(const Alone&) = delete;
        Alone& operator=(const Alone&) = delete;
        ~Alone();

    private:
        const bool was_alone_;
    };

private:
    class Pool;

    const Need need_;
    // The pool's mutex guards these.
    std::deque<Loop> loops_;
    std::uint64_t claimed_ = 0;  // iterations of the first loop
    std::uint32_t threads_ = 0;  // that are in its body
    std::condition_variable loop_done_;
};

}  // namespace fftpipe
