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

Worker::Worker(SharedDevice& device, std::size_t workers, const std::atomic<bool>& stopped)
    : device_(device),
      workers_(workers),
      stopped_(stopped),
      most_held_(held_limit(workers)),
      inputs_(std::make_unique_for_overwrite<std::byte[]>(inputs_capacity)) {}

void Worker::take(const std::shared_ptr<ClipRun>& clip, double share) {
    if (!clip->is_running()) return;
    const Feeder& feeder = *clip->task().feeder;
    const std::uint64_t frames = frames_per_chunk(clip->task(), full_launch_bytes);
    const std::uint64_t bytes = feeder.buffer_bytes(frames);
    const bool dominant = share * static_cast<double>(2 * workers_) >= 1;
    if (bytes > inputs_capacity || (dominant && feeder.expected_frames() > chunks_worth_a_loop * frames))
        return run_alone(*clip, share);
    do {
        if (inputs_used_ + bytes > inputs_capacity) flush();
        clip->attempt([&] { hold_chunk(clip, frames); });
        if (launch_bytes_ >= full_launch_bytes || held_.size() >= most_held_) flush();
    } while (clip->is_running() && !feeder.done());
}

void Worker::hold_chunk(const std::shared_ptr<ClipRun>& clip, std::uint64_t frames) {
    Task& task = clip->task();
    std::byte* const input = inputs_.get() + inputs_used_;
    const Chunk chunk = task.next_chunk({input, task.feeder->buffer_bytes(frames)}, frames, Pace::full);
    const std::uint64_t bytes = input_bytes(task.problem, chunk.rows);
    inputs_used_ += round_up(bytes, 64);
    launch_bytes_ += bytes + output_bytes(task.problem, chunk.rows);
    held_.push_back({clip, chunk, input, task.feeder->done()});
}

void Worker::run_alone(ClipRun& clip, double share) {
    flush();  // others may be waiting for those results
    Device& device = device_.get();
    clip.attempt([&] {
        const auto transform = device_.transform_for(clip.task().problem);
        const auto whole_chunk = static_cast<double>(chunk_bytes_for(device.info().limits));
        const auto chunk_bytes = std::max(full_launch_bytes, static_cast<std::uint64_t>(whole_chunk * share));
        ChunkLoop(clip.task(), Pace::full).run(device, *transform, chunk_bytes, clip.delivery());
    });
    clip.finish();
}

void Worker::flush() {
    if (held_.empty()) return;
    if (!slot_) slot_ = device_.get().make_slot();
    for (HeldChunk& held : held_) {
        held.clip->attempt([&] { held.transform = device_.transform_for(held.clip->task().problem); });
    }
    for (auto first = held_.begin(); first != held_.end(); ++first) {
        if (!first->clip || !first->clip->is_running()) continue;
        std::vector<HeldChunk*> group{&*first};
        for (auto other = first + 1; other != held_.end(); ++other) {
            if (other->clip && other->transform == first->transform &&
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
        for (const HeldChunk* held : group) held->clip->fail(error);
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
        const std::shared_ptr<ClipRun> clip = std::move(group[i]->clip);
        clip->attempt([&] { clip->delivery().write(group[i]->chunk, results[i]); });
        if (group[i]->is_last) clip->finish();
    }
}

}  // namespace fftpipe::batch
