#include "run/task.hpp"

#include "run/stages.hpp"

namespace fftpipe {
namespace {

void copy_signal_length(const Source& source, ArrayInfo& output) {
    const std::uint64_t samples = source.info().array.dimensions.front().size;
    if (output.parameters && samples != unknown_size) output.parameters->signal_length = samples;
}

}  // namespace

std::unique_ptr<Sink> in_front_of(std::unique_ptr<Sink> sink, const std::vector<Stage>& stages) {
    for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) sink = (*stage)(std::move(sink));
    return sink;
}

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
      whole_(std::make_unique<ArrayInfo>(task.output)) {
    const Stage learn_length = count_steps(whole_->step_bytes(), [whole = whole_.get()](std::uint64_t steps) {
        whole->dimensions.front().size = steps;
    });
    sink_ = in_front_of(learn_length(task.open_output(task.output)), task.stages);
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
