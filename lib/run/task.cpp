#include "pipeline/run/task.hpp"

#include "pipeline/run/stages.hpp"

namespace fftpipe {
namespace {

/// Learns the first dimension from what passes.
class StepCounter final : public SinkFilter {
public:
    StepCounter(std::unique_ptr<Sink> next, ArrayInfo& whole) : SinkFilter(std::move(next)), whole_(whole) {}

    void write(std::span<const std::byte> values) override {
        bytes_ += values.size();
        pass_on(values);
    }

    void finish(const ArrayInfo&) override {
        whole_.dimensions.front().size = bytes_ / whole_.step_bytes();
        SinkFilter::finish(whole_);
    }

private:
    ArrayInfo& whole_;
    std::uint64_t bytes_ = 0;
};

void copy_signal_length(const Source& source, ArrayInfo& output) {
    const std::uint64_t samples = source.info().array.dimensions.front().size;
    if (output.parameters && samples != unknown_size) output.parameters->signal_length = samples;
}

}  // namespace

void record_signal_length(Task& task) {
    task.records_signal_length = true;
    copy_signal_length(*task.source, task.output);
}

Delivery::Delivery(const Task& task)
    : task_(task),
      whole_(std::make_unique<ArrayInfo>(task.output)),
      sink_(std::make_unique<StepCounter>(task.open_output(task.output), *whole_)) {
    for (auto stage = task.stages.rbegin(); stage != task.stages.rend(); ++stage)
        sink_ = (*stage)(std::move(sink_));
}

void Delivery::write(const Chunk& chunk, std::span<const std::byte> result) {
    sink_->write(result.subspan(chunk.result_offset, chunk.result_bytes));
}

ArrayInfo Delivery::finish() {
    if (task_.records_signal_length) copy_signal_length(*task_.source, *whole_);
    sink_->finish(*whole_);
    return *whole_;
}

}  // namespace fftpipe
