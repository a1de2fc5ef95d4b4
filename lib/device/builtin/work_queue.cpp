#include "device/builtin/work_queue.hpp"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/cores.hpp"

namespace fftpipe {

/// All members are for the holder of `mutex`.
class WorkQueue::Pool {
public:
    using Lock = std::unique_lock<std::mutex>;

    /// Never destroyed, since its threads sleep until the process ends.
    static Pool& shared() {
        static Pool* const pool = [] {
            auto* const made = new Pool;
            pthread_atfork([] { shared().mutex.lock(); }, [] { shared().mutex.unlock(); },
                           [] { shared().begin_in_child(); });
            return made;
        }();
        return *pool;
    }

    void start(WorkQueue& queue) {
        if (!queue.loops_.empty() && std::ranges::count(started_, &queue) == 0) started_.push_back(&queue);
        recruit();
    }

    void forget(WorkQueue& queue) { std::erase(started_, &queue); }

    void finish(WorkQueue& queue, Lock& lock) {
        ++awake_;
        start(queue);
        while (!queue.loops_.empty()) {
            if (unclaimed(&queue) > 0) {
                run_a_share(queue, lock);
            } else {
                queue.loop_done_.wait(lock);
            }
        }
        --awake_;
        recruit();
    }

    std::mutex mutex;

private:
    static std::uint64_t unclaimed(const WorkQueue* queue) {
        return queue->loops_.front().count - queue->claimed_;
    }

    /// The shares shrink towards the end of a loop, so that the threads finish together.
    void run_a_share(WorkQueue& queue, Lock& lock) {
        const Loop& loop = queue.loops_.front();
        const std::uint64_t first = queue.claimed_;
        const std::uint64_t share = std::max(ceil_div(unclaimed(&queue), 2 * cores_), loop.grain / 8);
        const std::uint64_t end = queue.claimed_ = std::min(first + share, loop.count);
        ++queue.threads_;
        lock.unlock();
        loop.body(first, end);
        lock.lock();
        if (--queue.threads_ > 0 || unclaimed(&queue) > 0) return;
        queue.loops_.pop_front();
        queue.claimed_ = 0;
        if (queue.loops_.empty()) forget(queue);
        queue.loop_done_.notify_one();
        recruit();
    }

    void recruit() {
        if (cores_ == 0) cores_ = cores_allowed();
        std::uint64_t wanted = 0;
        for (const WorkQueue* queue : started_) wanted += unclaimed(queue) / queue->loops_.front().grain;
        for (; wanted > 0 && awake_ < cores_; --wanted, ++awake_) {
            if (asleep_ > 0) {
                --asleep_;
                ++wake_ups_;
                wake_.notify_one();
                continue;
            }
            try {
                std::thread([this] { work(); }).detach();
            } catch (const std::system_error&) {
                return;  // the callers of `finish` do the work
            }
        }
    }

    [[noreturn]] void work() {
        for (Lock lock(mutex);;) {
            const auto queue = std::ranges::find_if(started_, unclaimed);
            if (queue != started_.end() && awake_ <= cores_) {
                run_a_share(**queue, lock);
                continue;
            }
            --awake_;
            ++asleep_;
            wake_.wait(lock, [&] { return wake_ups_ > 0; });
            --wake_ups_;
        }
    }

    /// Only the thread that forked is left. A loop that was under way begins again, if the child waits for
    /// it.
    void begin_in_child() {
        for (WorkQueue* queue : started_) queue->claimed_ = queue->threads_ = 0;
        started_.clear();
        cores_ = awake_ = asleep_ = wake_ups_ = 0;
        new (&wake_) std::condition_variable;
        mutex.unlock();
    }

    std::vector<WorkQueue*> started_;  // and not yet empty, the oldest first
    std::size_t cores_ = 0;
    std::size_t awake_ = 0;  // the pool's threads, and the callers of `finish`
    std::size_t asleep_ = 0;
    std::size_t wake_ups_ = 0;  // that no sleeper has taken yet
    std::condition_variable wake_;
};

WorkQueue::~WorkQueue() {
    Pool::Lock lock(Pool::shared().mutex);
    Pool::shared().forget(*this);
    if (threads_ == 0) return;
    loops_.resize(1);
    claimed_ = loops_.front().count;
    loop_done_.wait(lock, [&] { return loops_.empty(); });
}

void WorkQueue::push(Loop loop) {
    const Pool::Lock lock(Pool::shared().mutex);
    if (loop.count > 0) loops_.push_back(std::move(loop));
}

void WorkQueue::start() {
    const Pool::Lock lock(Pool::shared().mutex);
    Pool::shared().start(*this);
}

void WorkQueue::finish() {
    Pool::Lock lock(Pool::shared().mutex);
    Pool::shared().finish(*this, lock);
}

}  // namespace fftpipe
