#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "core/arithmetic.hpp"
#include "io/audio/decoders.hpp"
#include "io/audio/pcm.hpp"
#include "io/limits.hpp"

namespace fftpipe::audio {
namespace {

enum WavEncoding : std::uint64_t {
    wav_integers = 1,
    wav_floats = 3,
    wav_gsm = 0x31,
    wav_mp3 = 0x55,
    wav_extensible = 0xFFFE
};

/// The chunks of Wave64 differ from those of RIFF only in these.
struct Dialect {
    std::size_t id_bytes = 4;
    std::size_t size_bytes = 4;
    std::size_t alignment = 2;
    /// The bytes of a chunk's header that its size includes.
    std::size_t counted_header = 0;
    bool big_endian = false;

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

struct WavHeader {
    Dialect dialect;
    std::string format_chunk;
    std::size_t bytes = 0;  ///< up to the first sample
    Extent extent;

    std::uint64_t field(std::size_t offset, std::size_t count) const {
        return dialect.number(format_chunk, offset, count);
    }
    std::uint64_t encoding() const { return field(0, 2) == wav_extensible ? field(24, 4) : field(0, 2); }
    std::uint64_t channels() const { return field(2, 2); }
    std::uint64_t rate() const { return field(4, 4); }
    /// Of a block, where the samples are compressed.
    std::uint64_t frame_bytes() const { return field(12, 2); }
    std::uint64_t bits() const { return field(14, 2); }
};

/// Only peeks, so that another decoder can still have the header.
WavHeader read_wav_header(const Context& context) {
    ByteInput& input = context.input;
    const bool is_wave64 = input.peek(4) == "riff";
    WavHeader header;
    header.dialect = is_wave64 ? Dialect{16, 8, 8, 24} : Dialect{.big_endian = input.peek(4) == "RIFX"};
    const Dialect& dialect = header.dialect;
    std::uint64_t container_bytes = dialect.body_bytes(input.peek(dialect.header_bytes()));
    std::optional<std::uint64_t> long_data_bytes;
    std::size_t offset = dialect.header_bytes() + dialect.id_bytes;
    while (true) {
        const std::string chunk(input.peek_from(offset, dialect.header_bytes()));
        if (chunk.size() < dialect.header_bytes()) input.fail("the WAV file ends before its first sample");
        offset += chunk.size();
        const std::uint64_t size = dialect.body_bytes(chunk);
        if (chunk.starts_with("data")) {
            const std::uint64_t data_bytes = long_data_bytes.value_or(size);
            const std::uint64_t first = input.position() + offset;
            header.bytes = offset;
            header.extent = {first + data_bytes,
                             first + round_up(data_bytes, dialect.alignment),
                             input.position() + dialect.header_bytes() + container_bytes,
                             is_placeholder_size(data_bytes),
                             !is_wave64,
                             dialect.big_endian};
            return header;
        }
        if (offset + size > limits::audio_header_bytes) {
            context.fail_as_damaged(
                fmt::format("no samples within its first {} MiB", limits::audio_header_bytes >> 20));
        }
        const std::string_view body = input.peek_from(offset, std::min<std::uint64_t>(size, 40));
        if (chunk.starts_with("fmt ")) header.format_chunk = body;
        if (chunk.starts_with("ds64")) {
            container_bytes = std::min(dialect.number(body, 0, 8), 2 * limits::values);
            long_data_bytes = std::min(dialect.number(body, 8, 8), 2 * limits::values);
        }
        offset += round_up(size, dialect.alignment);
    }
}

/// Nothing for compressed samples, and for those that leave whole bytes unused: writers disagree on which.
std::optional<NumberFormat> linear_format(const WavHeader& header) {
    const std::uint64_t encoding = header.encoding();
    const std::size_t bytes = ceil_div(header.bits(), 8);
    const bool big_endian = header.dialect.big_endian;
    if (header.frame_bytes() > header.channels() * bytes) return std::nullopt;
    if (encoding == wav_floats && (bytes == 4 || bytes == 8))
        return NumberFormat{NumberKind::floating, bytes, big_endian};
    if (encoding != wav_integers || bytes == 0 || bytes > 8) return std::nullopt;
    return NumberFormat{bytes == 1 ? NumberKind::unsigned_integer : NumberKind::signed_integer, bytes,
                        big_endian};
}

/// libsndfile trusts the data size and makes up the rest of a partial block, so it is shown the true size.
std::unique_ptr<Decoder> open_encoded_wav(const Context& context, const WavHeader& header) {
    ByteInput& input = context.input;
    input.spool();
    const std::uint64_t start = input.position();
    const Extent& extent = header.extent;
    input.seek(extent.samples_end);
    Corrections corrections{.end = find_part_end(input, extent)};
    const bool samples_go_on = !corrections.end;
    const bool is_cut = extent.samples_end > *input.size();
    input.seek(start);
    if (samples_go_on && !extent.is_placeholder) warn_of_unstated_samples(context);
    if (is_cut && !extent.is_placeholder) context.warn_of_early_end();

    const Dialect& dialect = header.dialect;
    std::uint64_t size =
        (samples_go_on || is_cut ? *input.size() : extent.samples_end) - start - header.bytes;
    const std::uint64_t partial_block = size % std::max<std::uint64_t>(1, header.frame_bytes());
    // A single byte is padding.
    if (is_cut || partial_block == 1) size -= partial_block;
    Patch& patch = corrections.patch;
    patch.position = header.bytes - dialect.size_bytes;
    for (std::size_t i = 0; i < dialect.size_bytes; ++i)
        patch.bytes += static_cast<char>((size + dialect.counted_header) >> 8 * i);
    if (dialect.big_endian) std::ranges::reverse(patch.bytes);
    // GSM packs 320 samples into 65 bytes, and libsndfile makes a block of the padding after an odd size.
    if (header.encoding() == wav_gsm) corrections.frames = size / 65 * 320;
    return open_whole_file(context, corrections);
}

}  // namespace

std::unique_ptr<Decoder> open_wav(const Context& context) {
    const WavHeader header = read_wav_header(context);
    const auto numbers = linear_format(header);
    if (!numbers && header.encoding() != wav_mp3) return open_encoded_wav(context, header);
    context.input.skip(header.bytes);
    if (!numbers) return open_compressed(context, mpeg_splitter());
    return open_pcm(context, header.rate(), header.channels(), *numbers, header.extent);
}

}  // namespace fftpipe::audio
