// Uncompressed samples behind a header, whose size for them is often wrong: a writer to a pipe cannot know
// it, and a recorder that lost power never corrected it. What follows the stated end decides whether that is
// the end.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "io/audio/decoder.hpp"
#include "io/numbers.hpp"

namespace fftpipe::audio {

/// What a header states, as positions in the input.
struct Extent {
    std::uint64_t samples_end = 0;
    /// Where the next chunk would start.
    std::uint64_t padded_end = 0;
    std::uint64_t container_end = 0;
    /// The size is one that writers put for "unknown".
    bool is_placeholder = false;
    /// The chunks have the 8-byte headers of RIFF, in this byte order.
    bool riff_chunks = false;
    bool big_endian = false;
};

bool is_placeholder_size(std::uint64_t size);

/// Where the part ends, or nothing if the samples go on. The input stands at or just before `samples_end`.
std::optional<std::uint64_t> find_part_end(ByteInput& input, const Extent& extent);

void warn_of_unstated_samples(const Context& context);

/// The input stands at the first sample.
std::unique_ptr<Decoder> open_pcm(const Context& context, std::uint64_t rate, std::uint64_t channels,
                                  const NumberFormat& numbers, const Extent& extent);

}  // namespace fftpipe::audio
