#include "api/pushed_task.hpp"

#include <algorithm>
#include <utility>

#include "fftpipe/error.hpp"
#include "io/counted_source.hpp"
#include "run/chunk_loop.hpp"

namespace fftpipe {

class PushedTask::Inlet final : public CountedSource {
public:
    Inlet(SourceInfo info, PushedTask& owner) : CountedSource(std::move(info)), owner_(owner) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        const std::size_t bytes = owner_.read_pushed(buffer);
        require_finite(buffer.first(bytes));
        return bytes;
    }

    PushedTask& owner_;
};

PushedTask::PushedTask(std::shared_ptr<Device> device, const JobDefinition& job, SourceInfo input,
                       Reporter* reporter)
    : device_(std::move(device)),
      reporter_(reporter != nullptr ? *reporter : silent_),
      task_(job.start(std::make_unique<Inlet>(std::move(input), *this), destination_, reporter_)),
      transform_(device_->prepare(task_.problem)) {
    job.format_for(destination_);
    thread_ = std::thread([this] { work(); });
}

PushedTask::~PushedTask() {
    if (!stopped_) hand_over(Input::abandoned);
    thread_.join();
}

std::vector<float> PushedTask::push(std::span<const std::byte> values) {
    pushed_ = values;
    return take_turn(Input::open);
}

std::vector<float> PushedTask::finish() {
    return take_turn(Input::ended);
}

std::vector<float> PushedTask::take_turn(Input input) {
    if (stopped_ && !failure_) throw UsageError("the signal has been finished; start another");
    if (!stopped_) hand_over(input);
    if (failure_) std::rethrow_exception(failure_);
    std::vector<float> numbers(results_.bytes.size() / sizeof(float));
    std::ranges::copy(results_.bytes, std::as_writable_bytes(std::span(numbers)).begin());
    results_.bytes.clear();
    return numbers;
}

void PushedTask::hand_over(Input input) {
    std::unique_lock lock(mutex_);
    input_ = input;
    pass_turn(lock, Turn::task);
}

void PushedTask::pass_turn(std::unique_lock<std::mutex>& lock, Turn next) {
    turn_ = next;
    turn_changed_.notify_one();
    turn_changed_.wait(lock, [&] { return turn_ != next; });
}

std::size_t PushedTask::read_pushed(std::span<std::byte> buffer) {
    while (pushed_.empty() && input_ == Input::open) pass_turn(task_lock_, Turn::caller);
    if (input_ == Input::abandoned) throw Error("the signal was abandoned");
    const std::size_t bytes = std::min(buffer.size(), pushed_.size());
    std::ranges::copy(pushed_.first(bytes), buffer.begin());
    pushed_ = pushed_.subspan(bytes);
    return bytes;
}

void PushedTask::work() {
    task_lock_.lock();
    turn_changed_.wait(task_lock_, [&] { return turn_ == Turn::task; });
    try {
        Delivery delivery(task_, reporter_);
        // So all that can be computed has been delivered when the input runs dry.
        ChunkLoop(task_, Pace::lockstep)
            .run(*device_, *transform_, chunk_bytes_for(device_->info().limits), delivery);
        delivery.finish();
    } catch (...) {
        failure_ = std::current_exception();
    }
    stopped_ = true;
    turn_ = Turn::caller;
    turn_changed_.notify_one();
    task_lock_.unlock();
}

}  // namespace fftpipe
