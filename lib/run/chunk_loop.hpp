#pragma once

#include <memory>
#include <optional>

#include "device/choice.hpp"
#include "run/task.hpp"

namespace fftpipe {

/// The input plus the output of a chunk that suits a device.
std::uint64_t chunk_bytes_for(const DeviceLimits& limits);

/// The frames in a chunk of about this size: whole pools, at least one, and no more than a short input needs.
std::uint64_t frames_per_chunk(const Task& task, std::uint64_t chunk_bytes);

/// Of the whole input, or of one frame where there is no telling its length.
Rows expected_rows(const Task& task);
Workload workload_of(const Task& task);

/// Moves a task's chunks through a device. Reading, device work and writing overlap on a few reused slots.
class ChunkLoop {
public:
    /// Where the results go `to_memory`, a brief job has too little writing to overlap, and starts no writer.
    ChunkLoop(Task& task, Pace pace, bool to_memory = false)
        : task_(task), pace_(pace), to_memory_(to_memory) {}

    /// Reads the first chunk now, for which no device is needed yet, unless a single frame is large.
    void read_ahead();
    /// Reads on this thread and writes on another, until all is delivered or `most_frames` are, which must be
    /// whole pools. Returns whether there is more. It does not finish `delivery`.
    bool run(Device& device, const Transform& transform, std::uint64_t chunk_bytes, Delivery& delivery,
             std::uint64_t most_frames = unknown_size);

private:
    struct EarlyChunk {
        std::unique_ptr<std::byte[]> input;
        Chunk chunk;
    };

    Chunk fill(Slot& slot, std::uint64_t frames);
    /// `fill`, within `most_frames`, from which it takes the chunk's.
    Chunk next(Slot& slot, std::uint64_t frames, std::uint64_t& most_frames);
    bool goes_on(std::uint64_t most_frames) const {
        return early_ || (most_frames > 0 && !task_.feeder->done());
    }
    void run_in_turn(Device& device, const Transform& transform, std::uint64_t chunk_bytes,
                     Delivery& delivery, std::uint64_t most_frames);
    void run_overlapped(Device& device, const Transform& transform, std::uint64_t chunk_bytes,
                        Delivery& delivery, std::uint64_t most_frames);

    Task& task_;
    const Pace pace_;
    const bool to_memory_;
    std::optional<EarlyChunk> early_;
};

}  // namespace fftpipe
