#include "io/formats/audio/chunks.hpp"

#include <spdlog/fmt/fmt.h>

#include <cstdlib>
#include <string>

#include "core/arithmetic.hpp"
#include "io/formats/audio/signature.hpp"

namespace fftpipe::audio {
namespace {

/// Some writers fill a file up to a whole disk block.
constexpr std::size_t block_padding_bytes = 4096;
/// More than the metadata that a recorder puts after its samples.
constexpr std::size_t metadata_bytes = 64 << 10;
/// How much of a pipe is held in memory to see that metadata.
constexpr std::size_t lookahead_bytes = 32 << 20;

bool starts_another_file(std::string_view bytes) {
    return !header_name(bytes).empty();
}

/// Whether a chunk starts `offset` bytes past the input's position.
bool starts_chunk(ByteInput& input, std::size_t offset, const Extent& extent) {
    const Dialect& dialect = extent.dialect;
    const std::string_view header = input.peek_from(offset, dialect.header_bytes());
    if (header.size() < dialect.header_bytes()) return false;
    const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    // The ids of Wave64 are GUIDs, so there only the size tells.
    const bool has_id = dialect.id_bytes == 4
                            ? std::ranges::all_of(header.substr(0, 4), is_printable)
                            : dialect.number(header, 16, 8) >= header.size() && !extent.is_placeholder();
    const bool is_data = header.starts_with("data");
    const std::uint64_t next = offset + header.size() + dialect.body_bytes(header);
    if (!has_id || (!is_data && starts_another_file(input.peek_from(offset, 16)))) return false;
    if (is_data || input.position() + next <= extent.container_end) return true;
    // The container's size may be stale too.
    return next < block_padding_bytes && input.peek_from(round_up(next, dialect.alignment), 4) == "data";
}

/// The input stands at a chunk.
Sequel pass_chunks(const Context& context, Extent& extent) {
    ByteInput& input = context.input;
    const Dialect& dialect = extent.dialect;
    std::uint64_t unread = 0;
    do {
        const std::string header(input.peek(dialect.header_bytes()));
        const std::uint64_t size = dialect.body_bytes(header);
        const bool is_tag = starts_with_tag(input.peek(16));
        input.skip(header.size());
        if (header.starts_with("data")) {
            extent.samples_start = input.position();
            extent.samples_end = input.position() + size;
            return Sequel::data_chunk;
        }
        if (header.starts_with("guan") && !input.size() && extent.bytes() > lookahead_bytes)
            context.warn("its GUANO metadata, which may state another rate, comes too late in a pipe");
        if (const std::uint64_t skipped = input.skip(size); !is_tag) unread += skipped;
        // Not every writer adds the padding that is due.
        const std::size_t padding = round_up(size, dialect.alignment) - size;
        if (input.peek(padding).find_first_not_of('\0') == std::string_view::npos) input.skip(padding);
    } while (starts_chunk(input, 0, extent));
    if (extent.container_end > input.position() && !starts_another_file(input.peek(16))) {
        const std::uint64_t rest = input.skip(extent.container_end - input.position());
        if (rest > block_padding_bytes) unread += rest;
    }
    if (unread > std::max<std::uint64_t>(metadata_bytes, extent.bytes() / 10))
        context.warn(
            fmt::format("{} bytes after its samples are not marked as audio, and were left out", unread));
    return Sequel::nothing;
}

bool is_block_padding(ByteInput& input, std::size_t offset) {
    const auto all_zero = [](std::string_view bytes) {
        return bytes.find_first_not_of('\0') == std::string_view::npos;
    };
    if (!all_zero(input.peek_from(offset, 16))) return false;
    const std::string_view rest = input.peek_from(offset, block_padding_bytes);
    return rest.size() < block_padding_bytes && all_zero(rest);
}

/// The start of the chunks that follow the samples.
std::string peek_trailer(ByteInput& input, const Extent& extent) {
    if (extent.container_end <= extent.padded_end() || extent.is_placeholder()) return {};
    const std::size_t bytes =
        std::min<std::uint64_t>(extent.container_end - extent.samples_end, metadata_bytes);
    const std::uint64_t start = input.position();
    if (!input.size())
        return std::string(
            extent.bytes() > lookahead_bytes ? "" : input.peek_from(extent.samples_end - start, bytes));
    input.seek(extent.samples_end);
    std::string trailer(input.peek(bytes));
    input.seek(start);
    return trailer;
}

}  // namespace

std::uint64_t Extent::padded_end() const {
    return samples_start + round_up(bytes(), dialect.alignment);
}

bool Extent::is_placeholder() const {
    // Writers put the largest size that they dare, less a little, in 32 or 64 bits.
    constexpr std::uint64_t margin = 0x1100000;
    const auto is_just_below = [&](std::uint64_t top) { return bytes() <= top && top - bytes() < margin; };
    return bytes() == 0 || is_just_below(0x80000040) || is_just_below(0x100000000) ||
           bytes() > limits::values;
}

Sequel pass_stated_end(const Context& context, Extent& extent) {
    ByteInput& input = context.input;
    // Not every writer adds the padding that is due.
    for (const std::uint64_t end : {extent.padded_end(), extent.samples_end}) {
        const std::size_t offset = end - input.position();
        const bool chunks_follow = starts_chunk(input, offset, extent);
        const std::string_view next = input.peek_from(offset, 16);
        if (chunks_follow || next.empty() || starts_with_tag(next) || starts_another_file(next)) {
            input.skip(offset);
            return chunks_follow ? pass_chunks(context, extent) : Sequel::nothing;
        }
    }
    if (extent.is_placeholder()) return Sequel::unstated_samples;
    if (is_block_padding(input, extent.samples_end - input.position())) {
        input.skip_rest();
        return Sequel::nothing;
    }
    context.warn(
        "it holds more samples than its header states, as an unfinished recording does. All were read");
    return Sequel::unstated_samples;
}

std::optional<std::uint32_t> guano_rate(ByteInput& input, const Extent& extent, std::uint64_t stated_rate) {
    std::string text = peek_trailer(input, extent);
    text += input.peek(extent.samples_start - input.position());
    const std::size_t start = text.find("GUANO|Version");
    const auto field = [&](std::string_view key) {
        const std::size_t at = text.find(key, start);
        return at == std::string::npos ? 0 : std::strtod(&text[at + key.size()], nullptr);
    };
    double rate = field("\nSamplerate:");
    // Some recorders repeat the header's rate there.
    const auto stated = static_cast<double>(stated_rate);
    if (rate == 0 || rate == stated) rate = stated * field("\nTE:");
    if (!(rate > stated && rate <= UINT32_MAX)) return std::nullopt;
    return static_cast<std::uint32_t>(rate);
}

}  // namespace fftpipe::audio
