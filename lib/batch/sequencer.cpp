#include "batch/sequencer.hpp"

#include <chrono>

#include "batch/worker.hpp"

namespace fftpipe::batch {
namespace {

/// The results of a few launches, so that workers of equal pace never wait.
constexpr std::uint64_t waiting_bytes_per_worker = 8 << 20;
constexpr std::uint64_t step_overhead_bytes = 1 << 10;
constexpr std::chrono::milliseconds stop_check_period{50};

}  // namespace

void Sequencer::submit(std::uint64_t turn, std::uint64_t bytes, std::function<void()> step) {
    std::unique_lock lock(mutex_);
    waiting_[turn] = {bytes + step_overhead_bytes, std::move(step)};
    waiting_bytes_ += bytes + step_overhead_bytes;
    // While a step runs, its turn is still due and no longer waiting, so no other thread runs one.
    while (auto next = waiting_.extract(due_)) {
        lock.unlock();
        std::exchange(next.mapped().run, nullptr)();
        lock.lock();
        waiting_bytes_ -= next.mapped().bytes;
        ++due_;
        moved_on_.notify_all();
    }
}

void Sequencer::wait_for_room(std::uint64_t turn, Worker& worker) {
    const auto may_go = [&] {
        return turn == due_ || waiting_bytes_ <= waiting_bytes_per_worker * worker.workers() ||
               worker.is_stopped();
    };
    if (const std::lock_guard lock(mutex_); may_go()) return;
    worker.flush();  // it may hold the clip that is due
    worker.idle([&] {
        std::unique_lock lock(mutex_);
        while (!moved_on_.wait_for(lock, stop_check_period, may_go)) {
        }
    });
}

}  // namespace fftpipe::batch
