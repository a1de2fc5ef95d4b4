#include "core/thread_pool.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "core/interrupt.hpp"

namespace fftpipe {

std::uint64_t items_at_once(std::size_t item_bytes) {
    const std::size_t cores = std::min<std::size_t>(pool_cores(), 32);
    return std::max<std::uint64_t>((cores == 1 ? cache_block_bytes : cores * (2 << 20)) / item_bytes, 1);
}

void parallel_for(std::uint64_t count, std::uint64_t grain,
                  const std::function<void(std::uint64_t first, std::uint64_t end)>& body) {
    grain = std::max<std::uint64_t>(grain, 1);
    if (count / 2 < grain || pool_cores() == 1) return body(0, count);
    std::mutex mutex;
    std::uint64_t failed_at = count;
    std::exception_ptr failure;
    WorkQueue queue;
    queue.push({count, grain, [&](std::uint64_t first, std::uint64_t end) {
                    try {
                        body(first, end);
                    } catch (...) {
                        const std::lock_guard lock(mutex);
                        if (first < failed_at) failure = std::current_exception();
                        failed_at = std::min(failed_at, first);
                    }
                }});
    queue.finish();
    if (failure) std::rethrow_exception(failure);
}

void parallel_copy(std::span<const std::byte> from, std::byte* to) {
    for_each_block(from.size(), 1, [&](std::uint64_t first, std::uint64_t end) {
        std::copy_n(from.data() + first, end - first, to + first);
    });
}

void make_in_order(std::uint64_t count,
                   const std::function<std::span<const std::byte>(std::uint64_t, Scratch&)>& make,
                   const std::function<void(std::span<const std::byte>)>& use) {
    struct Piece {
        Scratch memory;
        std::span<const std::byte> made;
    };
    std::vector<Piece> pieces(std::min<std::uint64_t>(count, 2 * pool_cores() - 1));
    Backlog backlog;
    for (std::uint64_t used = 0; used < count; ++used) {
        for (std::uint64_t next = used + backlog.size(); next < std::min(used + pieces.size(), count); ++next)
            backlog.push(
                [&, next, &piece = pieces[next % pieces.size()]] { piece.made = make(next, piece.memory); });
        backlog.pop();
        poll_interrupt();
        use(pieces[used % pieces.size()].made);
    }
}

void Backlog::push(std::function<void()> job) {
    Job& added = jobs_.emplace_back();
    added.work = std::move(job);
    added.queue.push({1, 1, [&added](std::uint64_t, std::uint64_t) {
                          try {
                              added.work();
                          } catch (...) {
                              added.failure = std::current_exception();
                          }
                      }});
    if (jobs_.size() == 1 || pool_cores() == 1) return;
    jobs_.front().queue.start();
    added.queue.start();
}

void Backlog::pop() {
    jobs_.front().queue.finish();
    const std::exception_ptr failure = jobs_.front().failure;
    jobs_.pop_front();
    if (failure) std::rethrow_exception(failure);
}

void Backlog::clear() {
    // The newest first, or threads would begin them while the oldest is waited for.
    while (!jobs_.empty()) jobs_.pop_back();
}

}  // namespace fftpipe
