#include "io/audio/pcm.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "io/audio/signature.hpp"
#include "io/limits.hpp"
#include "io/packed_source.hpp"

namespace fftpipe::audio {
namespace {

/// Some writers fill a file up to a whole disk block.
constexpr std::size_t block_padding_bytes = 4096;

bool starts_chunk(std::string_view bytes, std::uint64_t room, bool big_endian) {
    const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    return bytes.size() >= 8 && std::ranges::all_of(bytes.substr(0, 4), is_printable) &&
           8 + header_number(bytes.substr(4, 4), big_endian) <= room;
}

bool starts_another_file(std::string_view bytes) {
    return has_at(bytes, 8, "WAVE") || bytes.starts_with("riff") || bytes.starts_with(".snd");
}

bool is_block_padding(ByteInput& input, std::size_t offset) {
    const auto all_zero = [](std::string_view bytes) {
        return bytes.find_first_not_of('\0') == std::string_view::npos;
    };
    if (!all_zero(input.peek_from(offset, 16))) return false;
    const std::string_view rest = input.peek_from(offset, block_padding_bytes);
    return rest.size() < block_padding_bytes && all_zero(rest);
}

class PcmDecoder final : public Decoder {
public:
    PcmDecoder(const Context& context, const Format& format, const NumberFormat& numbers,
               const Extent& extent)
        : context_(context),
          numbers_(numbers),
          extent_(extent),
          stored_frame_(format.channels * numbers.bytes) {
        part_.format = format;
        const ByteInput& input = context.input;
        if (input.size()) {
            part_.frames = *input.remaining() / stored_frame_;
            part_.exact = extent.samples_end >= *input.size();
        } else if (!extent.is_placeholder) {
            part_.frames = stated_frames_left();
        }
    }

    PartInfo info() const override { return part_; }

    std::size_t read(std::span<std::byte> buffer) override {
        if (!past_stated_end_ && stated_frames_left() == 0 && ends_as_stated()) return 0;
        const std::size_t frame_bytes = part_.format.frame_bytes();
        if (!past_stated_end_) {
            buffer = buffer.first(std::min<std::uint64_t>(buffer.size() / frame_bytes, stated_frames_left()) *
                                  frame_bytes);
        }
        const std::size_t bytes =
            read_numbers(context_.input, numbers_, buffer, part_.format.scalar, frame_bytes);
        if (bytes == 0) {
            context_.input.skip_rest();
            if (!past_stated_end_ && !extent_.is_placeholder) context_.warn_of_early_end();
        }
        return bytes;
    }

    std::uint64_t skip(std::uint64_t frames) override {
        const auto bytes = context_.input.remaining();
        if (!bytes) return 0;
        frames = std::min({frames, *bytes / stored_frame_, past_stated_end_ ? frames : stated_frames_left()});
        context_.input.skip(frames * stored_frame_);
        return frames;
    }

private:
    std::uint64_t stated_frames_left() const {
        return (extent_.samples_end - context_.input.position()) / stored_frame_;
    }

    bool ends_as_stated() {
        if (const auto end = find_part_end(context_.input, extent_)) {
            context_.input.skip(*end - context_.input.position());
            return true;
        }
        past_stated_end_ = true;
        if (!extent_.is_placeholder) warn_of_unstated_samples(context_);
        return false;
    }

    Context context_;
    NumberFormat numbers_;
    Extent extent_;
    std::size_t stored_frame_;
    PartInfo part_;
    bool past_stated_end_ = false;
};

}  // namespace

bool is_placeholder_size(std::uint64_t size) {
    // Writers put the largest size that they dare, less a little, in 32 or 64 bits.
    constexpr std::uint64_t margin = 0x1100000;
    const auto is_just_below = [&](std::uint64_t top) { return size <= top && top - size < margin; };
    return size == 0 || is_just_below(0x80000040) || is_just_below(0x100000000) || size > limits::values;
}

std::optional<std::uint64_t> find_part_end(ByteInput& input, const Extent& extent) {
    // Not every writer adds the padding that is due.
    for (const std::uint64_t end : {extent.padded_end, extent.samples_end}) {
        const std::string_view next = input.peek_from(end - input.position(), 16);
        const std::uint64_t room = extent.container_end - std::min(end, extent.container_end);
        const bool chunks_follow = extent.riff_chunks ? starts_chunk(next, room, extent.big_endian)
                                                      : room > 0 && !extent.is_placeholder;
        if (chunks_follow) return extent.container_end;
        if (next.empty() || starts_with_tag(next) || starts_another_file(next)) return end;
    }
    if (!extent.is_placeholder && is_block_padding(input, extent.samples_end - input.position()))
        return extent.samples_end;
    return std::nullopt;
}

void warn_of_unstated_samples(const Context& context) {
    context.warn(
        "it holds more samples than its header states, as an unfinished recording does. All were read");
}

std::unique_ptr<Decoder> open_pcm(const Context& context, std::uint64_t rate, std::uint64_t channels,
                                  const NumberFormat& numbers, const Extent& extent) {
    if (rate == 0 || channels == 0 || channels > limits::channels) {
        context.fail_as_damaged(fmt::format("its header states {} channels at {} Hz", channels, rate));
    }
    const NumberFormat scaled = at_full_scale(numbers);
    const Format format{static_cast<std::uint32_t>(rate), static_cast<std::uint32_t>(channels),
                        scalar_for(scaled, context.f64)};
    return std::make_unique<PcmDecoder>(context, format, scaled, extent);
}

}  // namespace fftpipe::audio
