// The size that a header states for its samples is often wrong: a writer to a pipe cannot know it, and a
// recorder that lost power never corrected it. What follows the stated end decides whether that is the end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/limits.hpp"
#include "io/bytes/fields.hpp"
#include "io/formats/audio/decoder.hpp"

namespace fftpipe::audio {

/// The chunks of RIFF, Wave64, AIFF and CAF differ only in these.
struct Dialect {
    bool big_endian = false;
    std::size_t id_bytes = 4;
    std::size_t size_bytes = 4;
    std::size_t alignment = 2;
    /// The bytes of a chunk's header that its size includes.
    std::size_t counted_header = 0;

    std::size_t header_bytes() const { return id_bytes + size_bytes; }

    std::uint64_t number(std::string_view bytes, std::size_t offset, std::size_t count) const {
        return header_number(bytes.substr(std::min(offset, bytes.size()), count), big_endian);
    }

    /// Capped, so that positions cannot overflow.
    std::uint64_t body_bytes(std::string_view header) const {
        const std::uint64_t size = std::min(number(header, id_bytes, size_bytes), 2 * limits::values);
        return size - std::min<std::uint64_t>(size, counted_header);
    }
};

/// What a header states, as positions in the input.
struct Extent {
    Dialect dialect;
    std::uint64_t samples_start = 0;
    std::uint64_t samples_end = 0;
    /// Chunks may follow the samples up to here.
    std::uint64_t container_end = 0;

    std::uint64_t bytes() const { return samples_end - samples_start; }
    /// Where the next chunk would start.
    std::uint64_t padded_end() const;
    /// Whether the size is one that writers put for "unknown".
    bool is_placeholder() const;
};

enum class Sequel { nothing, unstated_samples, data_chunk };

/// Tells what follows the samples of `extent`, at or just before whose end the input stands. It moves the
/// input to the end of the part, or else to the samples of the next data chunk, which `extent` then
/// describes.
Sequel pass_stated_end(const Context& context, Extent& extent);

/// The true rate of a time-expanded recording, from GUANO metadata around the samples. The input stands at
/// the start of the header, and stays there.
std::optional<std::uint32_t> guano_rate(ByteInput& input, const Extent& extent, std::uint64_t stated_rate);

}  // namespace fftpipe::audio
