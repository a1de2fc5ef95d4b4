// Finding FLAC's blocks without decoding them. A block states no length, but its header has a sync code, a
// checksum and its place in time. Samples may spell all that by chance, so a mark is only very likely right.
#pragma once

#include <string>

#include "io/formats/audio/codecs/flac_blocks.hpp"

namespace fftpipe::audio {

struct FlacMark {
    std::uint64_t position = 0;  ///< of a block in the input
    std::uint64_t frame = 0;     ///< its first, as its header counts them
};

/// Its methods move the input, which must be a file.
class FlacMarks {
public:
    /// The input stands at the stream's first block.
    FlacMarks(ByteInput& input, const FlacStream& stream);

    /// Nothing if the blocks' headers cannot be trusted to tell the time.
    const std::optional<FlacMark>& first() const { return first_; }
    /// The first block that starts `bytes` or more after `mark`, if it may belong to the same stream.
    std::optional<FlacMark> leap(const FlacMark& mark, std::uint64_t bytes);
    /// The longest leap from `mark` that cannot land unawares in a file that is joined to this one.
    std::uint64_t safe_leap(const FlacMark& mark) const;

private:
    std::optional<std::uint64_t> frame_of(std::string_view bytes) const;

    ByteInput& input_;
    const FlacStream& stream_;
    std::string model_;  ///< the start of the first block's header
    std::optional<FlacMark> first_;
};

}  // namespace fftpipe::audio
