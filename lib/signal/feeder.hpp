#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "fftpipe/problem.hpp"

namespace fftpipe {

/// One launch's worth of input. It may have no frames.
struct Chunk {
    Rows rows;
    /// The frames that are new in this chunk.
    std::uint64_t frames = 0;
    /// The part of the device's result that is wanted, in bytes.
    std::uint64_t result_offset = 0;
    std::uint64_t result_bytes = std::dynamic_extent;
};

/// `full` waits until a chunk has all the frames asked for, and the others until it has one. In `lockstep`,
/// nothing is read until the chunk before has been written.
enum class Pace { full, prompt, lockstep };

/// Cuts a source into chunks of frames, laid out as the device reads them.
class Feeder {
public:
    virtual ~Feeder() = default;

    /// The rows of a chunk of this many frames, and the buffer that it needs.
    virtual Rows rows(std::uint64_t frames) const = 0;
    virtual std::uint64_t buffer_bytes(std::uint64_t frames) const = 0;
    /// A guess at all the frames, for sizing and for progress.
    virtual std::optional<std::uint64_t> expected_frames() const = 0;

    /// Lays up to `frames` frames into `buffer`. Each call may have another buffer and another count.
    virtual Chunk next(std::span<std::byte> buffer, std::uint64_t frames, Pace pace) = 0;
    virtual bool done() const = 0;
    /// At any pace, each chunk but the last has a multiple of this many frames, if that many are asked for.
    virtual std::uint64_t whole_frames() const { return 1; }
};

}  // namespace fftpipe
