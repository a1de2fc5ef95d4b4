#include "io/formats/audio/codecs/flac_marks.hpp"

#include <algorithm>
#include <bit>
#include "io/bytes/fields.hpp"

namespace fftpipe::audio {
namespace {

constexpr std::size_t longest_header_bytes = 16;
/// More than 65535 frames of 8 channels take.
constexpr std::uint64_t longest_block_bytes = 3 << 20;

/// The layout is in section 9.1 of RFC 9639.
struct BlockHeader {
    /// Whether `number` counts frames. It counts blocks where all but the last have one size.
    bool is_variable = false;
    std::uint64_t number = 0;
    std::uint32_t frames = 0;
    std::uint32_t channels = 0;
};

std::uint8_t crc8(std::string_view bytes) {
    std::uint8_t crc = 0;
    for (const char byte : bytes) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) crc = crc << 1 ^ (crc >> 7) * 7;
    }
    return crc;
}

std::optional<BlockHeader> parse_block_header(std::string_view bytes) {
    const auto at = [&](std::size_t index) { return static_cast<std::uint8_t>(bytes[index]); };
    if (bytes.size() < longest_header_bytes || at(0) != 0xFF || at(1) >> 1 != 0x7C) return std::nullopt;
    const int size_code = at(2) >> 4;
    const int rate_code = at(2) & 15;
    const std::uint32_t channel_code = at(3) >> 4;
    // The number is coded as in UTF-8.
    const int leading_ones = std::countl_one(at(4));
    if (size_code == 0 || leading_ones == 1 || leading_ones == 8) return std::nullopt;
    BlockHeader header{(at(1) & 1) != 0, at(4) & 0x7FU >> leading_ones, 0,
                       channel_code < 8 ? channel_code + 1 : 2};
    std::size_t end = 5;
    for (int i = 1; i < leading_ones; ++i) header.number = header.number << 6 | (at(end++) & 0x3F);
    if (size_code == 6 || size_code == 7) {
        header.frames = 1 + header_number(bytes.substr(end, size_code - 5), true);
        end += size_code - 5;
    } else {
        header.frames = size_code == 1 ? 192 : size_code < 6 ? 144 << size_code : 1 << size_code;
    }
    end += rate_code == 12 ? 1 : rate_code > 12 ? 2 : 0;
    if (crc8(bytes.substr(0, end)) != at(end)) return std::nullopt;
    return header;
}

}  // namespace

FlacMarks::FlacMarks(ByteInput& input, const FlacStream& stream)
    : input_(input), stream_(stream), model_(input.peek(longest_header_bytes)) {
    const auto header = parse_block_header(model_);
    const auto frame = frame_of(model_);
    // Early encoders numbered blocks of varying size by their frames, and did not say so.
    if (header && frame && (header->is_variable || stream.least_block_frames == stream.most_block_frames))
        first_ = FlacMark{input.position(), *frame};
}

std::optional<FlacMark> FlacMarks::leap(const FlacMark& mark, std::uint64_t bytes) {
    const std::uint64_t start = mark.position + bytes;
    for (input_.seek(start); input_.position() - start < longest_block_bytes;) {
        const std::string_view window = input_.peek_at_least(longest_header_bytes);
        if (window.size() < longest_header_bytes) break;
        const std::string_view starts = window.substr(0, window.size() - longest_header_bytes + 1);
        for (std::size_t at = starts.find('\xFF'); at != std::string_view::npos;
             at = starts.find('\xFF', at + 1)) {
            const auto frame = frame_of(window.substr(at));
            if (!frame) continue;
            if (*frame <= mark.frame) return std::nullopt;
            return FlacMark{input_.position() + at, *frame};
        }
        input_.skip(starts.size());
    }
    return std::nullopt;
}

/// Another file counts from 0 again. That shows as long as it cannot have caught up within the leap, even
/// with blocks of silence, which are the smallest.
std::uint64_t FlacMarks::safe_leap(const FlacMark& mark) const {
    const std::uint64_t silent_block_bytes = 8 + stream_.part.format.channels * (1 + stream_.bits / 8);
    return std::max<std::uint64_t>(1, mark.frame / stream_.most_block_frames * silent_block_bytes);
}

std::optional<std::uint64_t> FlacMarks::frame_of(std::string_view bytes) const {
    // The sync code, and the codes of the rate and of the bits.
    if (bytes.size() < 4 || bytes[1] != model_[1] || ((bytes[2] ^ model_[2]) & 15) != 0 ||
        ((bytes[3] ^ model_[3]) & 15) != 0) {
        return std::nullopt;
    }
    const auto header = parse_block_header(bytes);
    if (!header || header->channels != stream_.part.format.channels ||
        header->frames > stream_.most_block_frames) {
        return std::nullopt;
    }
    if (header->is_variable) return header->number;
    if (header->frames != stream_.most_block_frames) return std::nullopt;
    return header->number * header->frames;
}

}  // namespace fftpipe::audio
