#include "batch/worker.hpp"

#include <unistd.h>

#include <algorithm>

#include "batch/shared_launch.hpp"
#include "core/arithmetic.hpp"
#include "plan/shape.hpp"
#include "run/chunk_loop.hpp"

namespace fftpipe::batch {
namespace {

/// The input plus the output that is worth a launch.
constexpr std::uint64_t full_launch_bytes = 4 << 20;
constexpr std::uint64_t inputs_capacity = 2 * full_launch_bytes;
constexpr std::uint64_t chunks_worth_a_loop = 4;

/// Each held chunk keeps its file open, and a decoder's memory with it.
std::size_t held_limit(std::size_t workers) {
    return std::clamp<std::size_t>(sysconf(_SC_OPEN_MAX) / (4 * workers), 1, 32);
}

}  // namespace

Worker::Worker(SharedDevice& device, std::size_t workers)
    : device_(device),
      workers_(workers),
      most_held_(held_limit(workers)),
      inputs_(std::make_unique_for_overwrite<std::byte[]>(inputs_capacity)) {}

void Worker::take(const std::shared_ptr<FileRun>& file, double share) {
    if (!file->is_running()) return;
    const Feeder& feeder = *file->task().feeder;
    const std::uint64_t frames = frames_per_chunk(file->task(), full_launch_bytes);
    const std::uint64_t bytes = feeder.buffer_bytes(frames);
    const bool dominant = share * static_cast<double>(2 * workers_) >= 1;
    if (bytes > inputs_capacity || (dominant && feeder.expected_frames() > chunks_worth_a_loop * frames))
        return run_alone(*file, share);
    do {
        if (inputs_used_ + bytes > inputs_capacity) flush();
        file->attempt([&] { hold_chunk(file, frames); });
        if (launch_bytes_ >= full_launch_bytes || held_.size() >= most_held_) flush();
    } while (file->is_running() && !feeder.done());
}

void Worker::hold_chunk(const std::shared_ptr<FileRun>& file, std::uint64_t frames) {
    Task& task = file->task();
    std::byte* const input = inputs_.get() + inputs_used_;
    const Chunk chunk = task.next_chunk({input, task.feeder->buffer_bytes(frames)}, frames, Pace::full);
    const std::uint64_t bytes = input_bytes(task.problem, chunk.rows);
    inputs_used_ += round_up(bytes, 64);
    launch_bytes_ += bytes + output_bytes(task.problem, chunk.rows);
    held_.push_back({file, chunk, input, task.feeder->done()});
}

void Worker::run_alone(FileRun& file, double share) {
    Device& device = device_.get();
    file.attempt([&] {
        const auto transform = device_.transform_for(file.task().problem);
        const auto whole_chunk = static_cast<double>(chunk_bytes_for(device.info().limits));
        const auto chunk_bytes = std::max(full_launch_bytes, static_cast<std::uint64_t>(whole_chunk * share));
        ChunkLoop(file.task(), Pace::full).run(device, *transform, chunk_bytes, file.delivery());
    });
    file.finish();
}

void Worker::flush() {
    if (held_.empty()) return;
    if (!slot_) slot_ = device_.get().make_slot();
    for (HeldChunk& held : held_) {
        held.file->attempt([&] { held.transform = device_.transform_for(held.file->task().problem); });
    }
    for (auto first = held_.begin(); first != held_.end(); ++first) {
        if (!first->file || !first->file->is_running()) continue;
        std::vector<HeldChunk*> group{&*first};
        for (auto other = first + 1; other != held_.end(); ++other) {
            if (other->file && other->transform == first->transform &&
                can_share_launch(first->transform->problem(), first->chunk.rows, other->chunk.rows)) {
                group.push_back(&*other);
            }
        }
        launch(group);
    }
    held_.clear();
    inputs_used_ = launch_bytes_ = 0;
}

void Worker::launch(const std::vector<HeldChunk*>& group) {
    std::vector<LaunchPart> parts;
    parts.reserve(group.size());
    for (const HeldChunk* held : group) parts.push_back({held->chunk.rows, held->input});
    std::vector<std::span<const std::byte>> results(group.size());
    try {
        results = launch_together(*slot_, *group.front()->transform, parts);
    } catch (const std::exception& error) {
        for (const HeldChunk* held : group) held->file->fail(error);
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
        const std::shared_ptr<FileRun> file = std::move(group[i]->file);
        file->attempt([&] { file->delivery().write(group[i]->chunk, results[i]); });
        if (group[i]->is_last) file->finish();
    }
}

}  // namespace fftpipe::batch
