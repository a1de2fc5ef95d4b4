// What libsndfile sees in place of a file. It never gets a name, so a path and a pipe read alike.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "io/bytes/byte_input.hpp"

namespace fftpipe::audio {

/// Bytes to show in place of a file's own.
struct Patch {
    std::uint64_t position = 0;
    std::string bytes;
};

/// Positions count from where the input stood at construction.
class VirtualFile {
public:
    /// The input up to its position `end`. A pipe is spooled. Without `end`, it is all the rest, and the part
    /// ends where the decoder stops reading.
    VirtualFile(ByteInput& input, Patch patch, std::optional<std::uint64_t> end);

    std::uint64_t size() const { return visible_end_ - start_; }
    std::size_t read_at(std::uint64_t position, std::span<std::byte> buffer);
    /// Puts the input back where it stood, for another decoder.
    void abandon() { input_.seek(start_); }
    /// Moves the input to the end of the part.
    void finish();

private:
    ByteInput& input_;
    std::uint64_t start_;
    std::optional<std::uint64_t> end_;
    std::uint64_t visible_end_ = 0;
    Patch patch_;
};

}  // namespace fftpipe::audio
