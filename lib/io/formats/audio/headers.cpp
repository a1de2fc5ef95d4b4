#include "io/formats/audio/headers.hpp"

#include <spdlog/fmt/fmt.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <string>

#include "core/arithmetic.hpp"
#include "io/bytes/fields.hpp"

namespace fftpipe::audio {
namespace {

/// The names of a format's chunks, and where the first one starts.
struct ChunkLayout {
    Dialect dialect;
    std::size_t first_chunk;
    std::string_view format_id;
    std::string_view samples_id;
};

/// SDR Console writes XML, in UTF-16. The others write two dates of 16 bytes, and then the frequency.
double auxi_frequency(std::string body) {
    constexpr std::string_view attribute = "RadioCenterFreq=\"";
    const std::uint64_t field = Dialect{}.number(body, 32, 4);
    std::erase(body, '\0');
    if (body.find("<?xml") == std::string::npos) return static_cast<double>(field);
    const std::size_t at = body.find(attribute);
    return at == std::string::npos
               ? 0
               : static_cast<double>(std::strtoull(&body[at + attribute.size()], nullptr, 10));
}

/// Fills in the extent and the place of its size, and returns the start of the format chunk.
std::string find_samples(const Context& context, const ChunkLayout& layout, Header& header) {
    ByteInput& input = context.input;
    const Dialect& dialect = layout.dialect;
    std::uint64_t container_bytes = dialect.body_bytes(input.peek(dialect.header_bytes()));
    std::optional<std::uint64_t> long_data_bytes;
    std::string format;
    for (std::size_t offset = layout.first_chunk;;) {
        const std::string chunk(input.peek_from(offset, dialect.header_bytes()));
        if (chunk.size() < dialect.header_bytes()) input.fail("the file ends before its first sample");
        offset += chunk.size();
        const std::uint64_t size = dialect.body_bytes(chunk);
        if (chunk.starts_with(layout.samples_id)) {
            const std::uint64_t first = input.position() + offset;
            header.extent = {dialect, first, first + long_data_bytes.value_or(size),
                             input.position() + dialect.header_bytes() + container_bytes};
            header.size_offset = offset - dialect.size_bytes;
            header.size_surplus = dialect.counted_header;
            return format;
        }
        if (offset + size > limits::audio_header_bytes) {
            context.fail_as_damaged(
                fmt::format("no samples within its first {} MiB", limits::audio_header_bytes >> 20));
        }
        if (chunk.starts_with("auxi"))
            header.tuning = auxi_frequency(std::string(input.peek_from(offset, size)));
        const std::string_view body = input.peek_from(offset, std::min<std::uint64_t>(size, 40));
        if (chunk.starts_with(layout.format_id)) format = body;
        if (chunk.starts_with("ds64")) {
            container_bytes = std::min(dialect.number(body, 0, 8), 2 * limits::values);
            long_data_bytes = std::min(dialect.number(body, 8, 8), 2 * limits::values);
        }
        offset += round_up(size, dialect.alignment);
    }
}

/// AIFF and CAF begin the chunk of samples with other fields.
void leave_out_lead(Header& header, std::uint64_t bytes) {
    header.size_surplus = bytes;
    header.extent.samples_start += bytes;
    header.extent.samples_end = std::max(header.extent.samples_end, header.extent.samples_start);
}

void describe_numbers(Header& header, bool big_endian, NumberKind bytes_are = NumberKind::signed_integer) {
    const std::size_t bytes = ceil_div(header.bits, 8);
    if (header.block_bytes > header.channels * bytes) return;
    if (header.encoding == Encoding::floats && (bytes == 4 || bytes == 8))
        header.numbers = {NumberKind::floating, bytes, big_endian};
    if (header.encoding == Encoding::integers && bytes > 0 && bytes <= 8)
        header.numbers = {bytes == 1 ? bytes_are : NumberKind::signed_integer, bytes, big_endian};
}

/// 0 for one that no file has.
std::uint64_t whole_hertz(double rate) {
    return rate >= 1 && rate <= UINT32_MAX ? static_cast<std::uint64_t>(rate) : 0;
}

Header read_wav_header(const Context& context) {
    constexpr std::uint64_t extensible = 0xFFFE;
    const Dialect dialect = context.input.peek(4) == "riff" ? Dialect{false, 16, 8, 8, 24}
                                                            : Dialect{context.input.peek(4) == "RIFX"};
    Header header;
    const std::string format =
        find_samples(context, {dialect, dialect.header_bytes() + dialect.id_bytes, "fmt ", "data"}, header);
    const auto field = [&](std::size_t offset, std::size_t count) {
        return dialect.number(format, offset, count);
    };
    header.encoding = static_cast<Encoding>(field(0, 2) == extensible ? field(24, 4) : field(0, 2));
    header.channels = field(2, 2);
    header.rate = field(4, 4);
    header.block_bytes = field(12, 2);
    header.bits = field(14, 2);
    describe_numbers(header, dialect.big_endian, NumberKind::unsigned_integer);
    if (field(0, 2) == extensible && field(18, 2) > 0) header.bits = field(18, 2);
    if (const auto rate = guano_rate(context.input, header.extent, header.rate)) {
        context.reporter.note(
            fmt::format("{}: its GUANO metadata says that it was recorded at {} Hz, not {} Hz",
                        context.input.name(), *rate, header.rate));
        header.rate = *rate;
    }
    return header;
}

Header read_aiff_header(const Context& context) {
    const Dialect dialect{true};
    Header header;
    const std::string format = find_samples(context, {dialect, 12, "COMM", "SSND"}, header);
    leave_out_lead(header, 8 + dialect.number(context.input.peek_from(header.size_offset + 4, 4), 0, 4));
    // The chunk may also follow the samples.
    if (format.size() < 18) return header;
    header.channels = dialect.number(format, 0, 2);
    header.bits = dialect.number(format, 6, 2);
    // An 80-bit float.
    header.rate = whole_hertz(std::ldexp(static_cast<double>(dialect.number(format, 10, 8)),
                                         static_cast<int>(dialect.number(format, 8, 2)) - 16383 - 63));
    const std::string type = has_at(context.input.peek(12), 8, "AIFC") ? format.substr(18, 4) : "NONE";
    if (type == "NONE" || type == "twos" || type == "sowt") header.encoding = Encoding::integers;
    describe_numbers(header, type != "sowt");
    return header;
}

Header read_caf_header(const Context& context) {
    const Dialect dialect{true, 4, 8, 1};
    Header header;
    const std::string format = find_samples(context, {dialect, 8, "desc", "data"}, header);
    leave_out_lead(header, 4);
    // It states no size for the whole.
    header.extent.container_end = header.extent.samples_end + UINT32_MAX;
    header.rate = whole_hertz(std::bit_cast<double>(dialect.number(format, 0, 8)));
    const std::uint64_t flags = dialect.number(format, 12, 4);
    if (has_at(format, 8, "lpcm")) header.encoding = (flags & 1) != 0 ? Encoding::floats : Encoding::integers;
    header.block_bytes = dialect.number(format, 16, 4);
    header.channels = dialect.number(format, 24, 4);
    header.bits = dialect.number(format, 28, 4);
    describe_numbers(header, (flags & 2) == 0);
    return header;
}

Header read_au_header(ByteInput& input) {
    const std::string fields(input.peek(24));
    const Dialect dialect{.big_endian = fields.starts_with(".snd"), .alignment = 1};
    const auto field = [&](std::size_t index) { return dialect.number(fields, 4 * index, 4); };
    const std::uint64_t first = input.position() + std::max<std::uint64_t>(field(1), 24);
    Header header{.extent = {dialect, first, first + field(2)},
                  .rate = field(4),
                  .channels = field(5),
                  .size_offset = 8};
    // Encodings 2 to 5 are integers of 1 to 4 bytes, and 6 and 7 floats of 4 and 8.
    if (const std::uint64_t encoding = field(3); encoding >= 2 && encoding <= 7) {
        header.encoding = encoding <= 5 ? Encoding::integers : Encoding::floats;
        header.bits = encoding <= 5 ? 8 * (encoding - 1) : 32 * (encoding - 5);
    }
    describe_numbers(header, dialect.big_endian);
    return header;
}

/// Its extent only.
Header read_sphere_header(ByteInput& input) {
    const std::string text(input.peek(4096));
    const auto field = [&](std::string_view label) -> std::uint64_t {
        const std::size_t at = text.find(label);
        const std::size_t value = at == std::string::npos ? at : text.find(' ', at + label.size());
        return value == std::string::npos ? 0 : std::strtoull(&text[value], nullptr, 10);
    };
    const bool is_compressed = text.find("embedded-") != std::string::npos;
    if (text.find("law,embedded-shorten") != std::string::npos)
        input.fail(
            "it is SPHERE with Shorten mu-law, which is not supported. Convert it with sph2pipe -f wav");
    const std::uint64_t first = input.position() + std::min<std::uint64_t>(field("NIST_1A"), text.size());
    const std::uint64_t bytes =
        field("sample_count -") * field("channel_count -") * field("sample_n_bytes -");
    return {.extent = {
                {.alignment = 1}, first, first + (is_compressed ? 0 : std::min(bytes, 2 * limits::values))}};
}

}  // namespace

Header read_header(const Context& context) {
    const std::string magic(context.input.peek(4));
    if (magic == "FORM") return read_aiff_header(context);
    if (magic == "caff") return read_caf_header(context);
    if (magic == "NIST") return read_sphere_header(context.input);
    if (magic == ".snd" || magic == "dns.") return read_au_header(context.input);
    return read_wav_header(context);
}

}  // namespace fftpipe::audio
