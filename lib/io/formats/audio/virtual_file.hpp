// What libsndfile sees in place of a file. It never gets a name, so a path and a pipe read alike.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/formats/audio/splitter.hpp"

namespace fftpipe::audio {

/// Positions count from where the input stood at construction.
class VirtualFile {
public:
    virtual ~VirtualFile() = default;
    virtual std::optional<std::uint64_t> size() const = 0;
    virtual bool can_seek(std::uint64_t position) const = 0;
    virtual std::size_t read_at(std::uint64_t position, std::span<std::byte> buffer) = 0;

    /// The headers have been read, and there is no going back to try another decoder.
    virtual void commit() {}
    /// Puts the input back where it stood. Only before `commit`.
    virtual void abandon() {}
    /// Moves the input to the end of the part, and returns the bytes of audio that were never read.
    virtual std::uint64_t finish() = 0;
};

/// Bytes to show in place of a file's own.
struct Patch {
    std::uint64_t position = 0;
    std::string bytes;
};

/// The input up to its position `end`, with seeking. A pipe is spooled. Without `end`, it is all the rest,
/// and the part ends where the decoder stops reading.
std::unique_ptr<VirtualFile> whole_file(ByteInput& input, Patch patch, std::optional<std::uint64_t> end);

/// The part that `splitter` finds, as a stream of unknown size. That also keeps libsndfile from stopping at
/// a length that it has only estimated.
std::unique_ptr<VirtualFile> streamed_part(ByteInput& input, Splitter& splitter);

}  // namespace fftpipe::audio
