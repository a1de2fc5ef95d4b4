#include "run/task_source.hpp"

#include <algorithm>

#include "device/open_device.hpp"
#include "io/counted_source.hpp"
#include "run/chunk_loop.hpp"

namespace fftpipe {
namespace {

/// Each run of the loop starts a thread and makes its slots, and its results wait in memory.
constexpr std::uint64_t chunks_per_run = 16;

SourceInfo describe_output_of(const Task& task) {
    SourceInfo info = task.source->info();
    info.array = task.output;
    info.tunings.clear();
    const std::uint64_t size = info.array.dimensions.front().size;
    info.size_hint = size == unknown_size ? std::nullopt : std::optional(size);
    return info;
}

class TaskSource final : public CountedSource {
public:
    TaskSource(Task task, OpenedDevice opened)
        : CountedSource(describe_output_of(task)),
          opened_(std::move(opened)),
          task_(writing_to_memory(std::move(task))),
          delivery_(task_, silent_),
          loop_(task_, Pace::full) {}

private:
    Task writing_to_memory(Task task) {
        task.open_output = [this](const ArrayInfo& array) {
            return MemoryDestination(results_).open_array({}, array, silent_);
        };
        return task;
    }

    std::size_t produce(std::span<std::byte> buffer) override {
        while (taken_ == results_.bytes.size() && has_more_) run_on();
        const std::size_t bytes = std::min(buffer.size(), results_.bytes.size() - taken_);
        std::copy_n(results_.bytes.data() + taken_, bytes, buffer.data());
        taken_ += bytes;
        return bytes;
    }

    void run_on() {
        results_.bytes.clear();
        taken_ = 0;
        const std::uint64_t chunk_bytes = chunk_bytes_for(opened_.device->info().limits);
        has_more_ = loop_.run(*opened_.device, *opened_.transform, chunk_bytes, delivery_,
                              chunks_per_run * frames_per_chunk(task_, chunk_bytes));
        if (!has_more_) delivery_.finish();
    }

    const OpenedDevice opened_;
    /// The task that reads this one reports the progress.
    Reporter silent_;
    Array results_;
    Task task_;
    Delivery delivery_;
    ChunkLoop loop_;
    std::size_t taken_ = 0;
    bool has_more_ = true;
};

}  // namespace

std::unique_ptr<Source> as_source(Task task, const TaskSetup& setup) {
    const Workload workload = workload_of(task);
    OpenedDevice opened = setup.open_device ? setup.open_device(task.problem, workload)
                                            : open_device("builtin", task.problem, workload, setup.reporter);
    return std::make_unique<TaskSource>(std::move(task), std::move(opened));
}

}  // namespace fftpipe
