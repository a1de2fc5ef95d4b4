#include "run/task.hpp"

#include "run/stages.hpp"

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

Rows Task::rows(std::uint64_t frames) const {
    Rows rows = feeder->rows(frames);
    rows.pool = pool;
    return rows;
}

Chunk Task::next_chunk(std::span<std::byte> buffer, std::uint64_t frames, Pace pace) {
    // Pools must be whole.
    Chunk chunk = feeder->next(buffer, frames, feeder->whole_frames() % pool == 0 ? pace : Pace::full);
    chunk.rows.pool = pool;
    return chunk;
}

void record_signal_length(Task& task) {
    task.records_signal_length = true;
    copy_signal_length(*task.source, task.output);
}

Delivery::Delivery(const Task& task, Reporter& reporter)
    : task_(task),
      reporter_(reporter),
      expected_frames_(task.feeder->expected_frames()),
      whole_(std::make_unique<ArrayInfo>(task.output)),
      sink_(std::make_unique<StepCounter>(task.open_output(task.output), *whole_)) {
    for (auto stage = task.stages.rbegin(); stage != task.stages.rend(); ++stage)
        sink_ = (*stage)(std::move(sink_));
}

void Delivery::write(const Chunk& chunk, std::span<const std::byte> result) {
    if (chunk.rows.frames > 0) sink_->write(result.subspan(chunk.result_offset, chunk.result_bytes));
    frames_done_ += static_cast<double>(chunk.frames);
    reporter_.progress(
        task_.frame_seconds ? std::optional(frames_done_ * *task_.frame_seconds) : std::nullopt,
        expected_frames_ ? std::optional(frames_done_ / (static_cast<double>(*expected_frames_) + 1))
                         : std::nullopt);
}

ArrayInfo Delivery::finish() {
    if (task_.records_signal_length) copy_signal_length(*task_.source, *whole_);
    sink_->finish(*whole_);
    reporter_.progress(std::nullopt, 1);
    return *whole_;
}

}  // namespace fftpipe
