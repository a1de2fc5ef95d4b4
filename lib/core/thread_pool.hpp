// Host work on idle cores. It shares its threads with the built-in device, so neither crowds the other out.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <span>

#include "core/scratch.hpp"
#include "core/work_queue.hpp"

namespace fftpipe {

/// The cores that this thread's work can get now. In a batch that is 1 until other workers have ended.
inline std::size_t pool_cores() {
    return WorkQueue::cores();
}

/// What a thread reads or copies in the time that it takes to wake one.
constexpr std::size_t bytes_worth_a_thread = 256 << 10;
/// What stays in a core's cache from one step to the next.
constexpr std::size_t cache_block_bytes = 128 << 10;

/// How many items of `item_bytes` to take through a step at once, at least one: a block if there is one core,
/// and else enough to be worth all of them.
std::uint64_t items_at_once(std::size_t item_bytes);

/// Calls `body` on ranges that cover `count` iterations, of which `grain` are worth waking a thread for. If
/// some throw, so does this, with the exception of the first range.
void parallel_for(std::uint64_t count, std::uint64_t grain,
                  const std::function<void(std::uint64_t first, std::uint64_t end)>& body);

/// `parallel_for` over items of `item_bytes`, whose `body` gets a cache block of them at most, or one.
template <typename Body>
void for_each_block(std::uint64_t count, std::size_t item_bytes, const Body& body) {
    const std::uint64_t block = std::max<std::uint64_t>(cache_block_bytes / item_bytes, 1);
    if (count <= block) return body(std::uint64_t{0}, count);
    parallel_for(count, bytes_worth_a_thread / item_bytes, [&](std::uint64_t first, std::uint64_t end) {
        for (; first < end; first += block) body(first, std::min(first + block, end));
    });
}

void parallel_copy(std::span<const std::byte> from, std::byte* to);

/// Makes `count` pieces on all cores, each in the memory that it is given, and has this thread `use` them in
/// order meanwhile.
void make_in_order(std::uint64_t count,
                   const std::function<std::span<const std::byte>(std::uint64_t index, Scratch&)>& make,
                   const std::function<void(std::span<const std::byte>)>& use);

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
    /// Drops the jobs that have not begun, and waits for the others.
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
