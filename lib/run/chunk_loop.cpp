#include "run/chunk_loop.hpp"

#include <algorithm>
#include <cstring>
#include <future>

#include "core/arithmetic.hpp"
#include "core/interrupt.hpp"
#include "core/work_queue.hpp"
#include "plan/shape.hpp"
#include "run/queue.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t megabyte = 1 << 20;
constexpr std::uint64_t early_chunk_bytes = 4 * megabyte;
constexpr std::uint64_t least_chunk_bytes = 256 << 10;
/// Up to this much input and output, a thread for the writer costs more than it saves.
constexpr std::uint64_t brief_job_bytes = 4 * megabyte;
/// About 0.2 ms. Waking a thread, and moving the data to its core and back, can cost half of that.
constexpr double flops_worth_a_thread = 1e7;
constexpr std::uint64_t early_frame_limit = 32 * megabyte;
/// A CPU transforms up to this many frames side by side. Filling its lanes is worth a larger chunk.
constexpr std::uint64_t lane_frames = 16;
/// One being read, one on the device and one being written.
constexpr std::uint64_t most_slots = 3;
/// Frames so large that the slots would exceed this get fewer slots.
constexpr std::uint64_t all_slots_bytes = 384 * megabyte;

std::uint64_t bytes_of_chunk(const Task& task, std::uint64_t frames) {
    return task.feeder->buffer_bytes(frames) + output_bytes(task.problem, task.rows(frames));
}

struct InFlight {
    Slot* slot;
    Chunk chunk;
};

}  // namespace

std::uint64_t chunk_bytes_for(const DeviceLimits& limits) {
    // A CPU's chunk should stay in its caches; a GPU's must be worth the transfers.
    const std::uint64_t megabytes = limits.gpu ? 16 : std::clamp<std::uint64_t>(limits.compute_units, 2, 16);
    return std::min(megabytes * megabyte, limits.buffer_bytes);
}

std::uint64_t frames_per_chunk(const Task& task, std::uint64_t chunk_bytes) {
    const std::uint64_t first = bytes_of_chunk(task, task.pool);
    const std::uint64_t each_further = bytes_of_chunk(task, 2 * task.pool) - first;
    // What chunks share is handled twice, so it must not be most of a chunk.
    const std::uint64_t shared = first > each_further ? first - each_further : 0;
    std::uint64_t pools = std::max<std::uint64_t>(std::max(chunk_bytes, shared) / each_further, 1);
    if (task.pool == 1 && each_further <= 4 * chunk_bytes / lane_frames) {
        pools = std::max(pools / lane_frames, std::uint64_t{1}) * lane_frames;
    }
    const std::optional<std::uint64_t> expected = task.feeder->expected_frames();
    // The spare frame lets the first chunk see the end. The lower bound is for a poor guess.
    const std::uint64_t needed = expected ? std::max(*expected / task.pool + 1, pools / 16) : pools;
    return std::min(pools, needed) * task.pool;
}

Rows expected_rows(const Task& task) {
    return task.rows(std::max<std::uint64_t>(task.feeder->expected_frames().value_or(1), 1));
}

Workload workload_of(const Task& task) {
    return workload_of(task.problem, expected_rows(task));
}

void ChunkLoop::read_ahead() {
    const std::uint64_t frames = frames_per_chunk(task_, early_chunk_bytes);
    const std::uint64_t bytes = task_.feeder->buffer_bytes(frames);
    if (bytes > early_frame_limit) return;
    auto input = std::make_unique_for_overwrite<std::byte[]>(bytes);
    const Chunk chunk = task_.next_chunk({input.get(), bytes}, frames, pace_);
    early_ = {std::move(input), chunk};
}

Chunk ChunkLoop::fill(Slot& slot, std::uint64_t frames) {
    if (!early_) return task_.next_chunk(slot.input(task_.feeder->buffer_bytes(frames)), frames, pace_);
    const Chunk chunk = early_->chunk;
    const std::uint64_t bytes = input_bytes(task_.problem, chunk.rows);
    if (bytes > 0) std::memcpy(slot.input(bytes).data(), early_->input.get(), bytes);
    early_.reset();
    return chunk;
}

Chunk ChunkLoop::next(Slot& slot, std::uint64_t frames, std::uint64_t& most_frames) {
    poll_interrupt();
    const Chunk chunk = fill(slot, std::min(frames, most_frames));
    most_frames -= std::min(round_up(chunk.frames, task_.pool), most_frames);
    return chunk;
}

bool ChunkLoop::run(Device& device, const Transform& transform, std::uint64_t chunk_bytes, Delivery& delivery,
                    std::uint64_t most_frames) {
    const auto expected = task_.feeder->expected_frames();
    const bool sized_on_cpu = expected && !device.info().limits.gpu;
    const std::uint64_t job_bytes = sized_on_cpu ? bytes_of_chunk(task_, *expected + 1) : unknown_size;
    if (to_memory_ && job_bytes <= brief_job_bytes && pace_ == Pace::full) {
        run_in_turn(device, transform, chunk_bytes, delivery, most_frames);
    } else {
        // A short job is cut finer, so that its stages overlap too and it touches less memory.
        chunk_bytes = std::min(chunk_bytes, std::max(job_bytes / 8, least_chunk_bytes));
        run_overlapped(device, transform, chunk_bytes, delivery, most_frames);
    }
    return !task_.feeder->done();
}

void ChunkLoop::run_in_turn(Device& device, const Transform& transform, std::uint64_t chunk_bytes,
                            Delivery& delivery, std::uint64_t most_frames) {
    const std::unique_ptr<Slot> slot = device.make_slot();
    const bool slight = workload_of(task_.problem, expected_rows(task_), 1).flops < flops_worth_a_thread;
    const std::uint64_t frames =
        frames_per_chunk(task_, slight ? std::min(chunk_bytes, least_chunk_bytes) : chunk_bytes);
    while (goes_on(most_frames)) {
        const Chunk chunk = next(*slot, frames, most_frames);
        if (chunk.rows.frames == 0) continue;
        // Only from here on, since decoding may be worth all cores.
        std::optional<WorkQueue::Alone> alone;
        if (slight) alone.emplace();
        slot->submit(transform, chunk.rows);
        delivery.write(chunk, slot->wait());
    }
}

void ChunkLoop::run_overlapped(Device& device, const Transform& transform, std::uint64_t chunk_bytes,
                               Delivery& delivery, std::uint64_t most_frames) {
    const std::uint64_t frames = frames_per_chunk(task_, chunk_bytes);
    const auto slot_limit = std::clamp<std::uint64_t>(all_slots_bytes / bytes_of_chunk(task_, frames), 1,
                                                      pace_ == Pace::lockstep ? 1 : most_slots);
    std::vector<std::unique_ptr<Slot>> slots;
    Queue<Slot*> idle;
    Queue<InFlight> in_flight;

    std::future<void> writer = std::async(std::launch::async, [&] {
        const Closer stop_reader(idle);
        while (const std::optional<InFlight> done = in_flight.pop()) {
            delivery.write(done->chunk, done->slot->wait());
            idle.push(done->slot);
        }
    });
    {
        const Closer stop_writer(in_flight);
        while (goes_on(most_frames)) {
            if (idle.empty() && slots.size() < slot_limit)
                idle.push(slots.emplace_back(device.make_slot()).get());
            const std::optional<Slot*> slot = idle.pop();
            if (!slot) break;
            const Chunk chunk = next(**slot, frames, most_frames);
            if (chunk.rows.frames == 0) {
                idle.push(*slot);
            } else {
                (*slot)->submit(transform, chunk.rows);
                in_flight.push({*slot, chunk});
            }
        }
    }
    writer.get();
}

}  // namespace fftpipe
