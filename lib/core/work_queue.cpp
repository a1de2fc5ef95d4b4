#include "core/work_queue.hpp"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/cores.hpp"

namespace fftpipe {
namespace {

/// Whether the pool counts this thread as awake.
thread_local bool has_core = false;
/// Whether that is by an `OwnCore`.
thread_local bool owns_core = false;
thread_local bool works_alone = false;

}  // namespace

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

    std::size_t cores() {
        if (cores_ == 0) cores_ = cores_allowed();
        return cores_;
    }

    /// Returns what to give to `leave_core`.
    bool take_core() {
        if (!has_core) ++awake_;
        return std::exchange(has_core, true);
    }

    void leave_core(bool had_one) {
        has_core = had_one;
        if (!has_core) --awake_;
        recruit();
    }

    void start(WorkQueue& queue) {
        if (works_alone) return;
        if (!queue.loops_.empty() && std::ranges::count(started_, &queue) == 0)
            started_.insert(std::ranges::upper_bound(started_, queue.need_, {}, &WorkQueue::need_), &queue);
        recruit();
    }

    void forget(WorkQueue& queue) { std::erase(started_, &queue); }

    void finish(WorkQueue& queue, Lock& lock) {
        const bool had_core = take_core();
        ++on_their_way_;  // the caller takes a share itself
        start(queue);
        --on_their_way_;
        while (!queue.loops_.empty()) {
            if (unclaimed(&queue) > 0) {
                run_a_share(queue, lock);
                continue;
            }
            --awake_;
            recruit();
            queue.loop_done_.wait(lock);
            ++awake_;
        }
        leave_core(had_core);
    }

    std::mutex mutex;
    std::size_t owned_cores = 0;

private:
    static std::uint64_t unclaimed(const WorkQueue* queue) {
        return queue->loops_.front().count - queue->claimed_;
    }

    /// The shares shrink towards the end of a loop, so that the threads finish together.
    void run_a_share(WorkQueue& queue, Lock& lock) {
        const Loop& loop = queue.loops_.front();
        const std::uint64_t first = queue.claimed_;
        const std::uint64_t share = std::max(ceil_div(unclaimed(&queue), 2 * cores()), loop.grain / 8);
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
        std::uint64_t wanted = 0;
        for (const WorkQueue* queue : started_) wanted += unclaimed(queue) / queue->loops_.front().grain;
        for (; wanted > on_their_way_ && awake_ < cores(); ++on_their_way_, ++awake_) {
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
        has_core = true;
        for (Lock lock(mutex);;) {
            --on_their_way_;
            while (awake_ <= cores_) {
                const auto queue = std::ranges::find_if(started_, unclaimed);
                if (queue == started_.end()) break;
                run_a_share(**queue, lock);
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
        cores_ = asleep_ = wake_ups_ = on_their_way_ = 0;
        awake_ = has_core ? 1 : 0;
        owned_cores = owns_core ? 1 : 0;
        new (&wake_) std::condition_variable;
        mutex.unlock();
    }

    std::vector<WorkQueue*> started_;  // and not yet empty: by their need, and then the oldest first
    std::size_t cores_ = 0;
    std::size_t awake_ = 0;  // the pool's threads, and those in `finish` or with an `OwnCore`
    std::size_t asleep_ = 0;
    std::size_t wake_ups_ = 0;      // that no sleeper has taken yet
    std::size_t on_their_way_ = 0;  // threads that were started or woken, and have not yet looked for work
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

std::size_t WorkQueue::cores() {
    if (works_alone) return 1;
    const Pool::Lock lock(Pool::shared().mutex);
    const std::size_t all = Pool::shared().cores();
    return all - std::min(all - 1, Pool::shared().owned_cores - (owns_core ? 1 : 0));
}

WorkQueue::Alone::Alone() : was_alone_(std::exchange(works_alone, true)) {}

WorkQueue::Alone::~Alone() {
    works_alone = was_alone_;
}

WorkQueue::OwnCore::OwnCore() {
    const Pool::Lock lock(Pool::shared().mutex);
    Pool::shared().take_core();
    ++Pool::shared().owned_cores;
    owns_core = true;
}

WorkQueue::OwnCore::~OwnCore() {
    const Pool::Lock lock(Pool::shared().mutex);
    owns_core = false;
    --Pool::shared().owned_cores;
    Pool::shared().leave_core(false);
}

}  // namespace fftpipe
