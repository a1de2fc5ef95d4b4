// Host work on idle cores. It shares its threads with the built-in device, so neither crowds the other out.
#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>

#include "core/work_queue.hpp"

namespace fftpipe {

inline std::size_t pool_cores() {
    return WorkQueue::cores();
}

/// What a thread reads or copies in the time that it takes to wake one.
constexpr std::size_t bytes_worth_a_thread = 256 << 10;

/// Calls `body` on ranges that cover `count` iterations, of which `grain` are worth waking a thread for. If
/// some throw, so does this, with the exception of the first range.
void parallel_for(std::uint64_t count, std::uint64_t grain,
                  const std::function<void(std::uint64_t first, std::uint64_t end)>& body);

/// Jobs that run on idle cores ahead of their need, and are collected in order. A job that is alone waits for
/// `pop`, so a small input starts no thread. Destroying this drops the jobs that have not begun and waits for
/// the others, so declare it after what they use.
class Backlog {
public:
    void push(std::function<void()> job);
    /// Returns when the oldest job is done, and throws what that threw. Meanwhile its core does other work.
    void pop();
    std::size_t size() const { return jobs_.size(); }
    bool empty() const { return jobs_.empty(); }
    /// As destroying it.
    void clear();

    ~Backlog() { clear(); }

private:
    struct Job {
        std::function<void()> work;
        std::exception_ptr failure;
        WorkQueue queue{WorkQueue::Need::ahead};
    };
    std::deque<Job> jobs_;
};

}  // namespace fftpipe
