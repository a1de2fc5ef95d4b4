// The samples behind a header. Linear ones are read here, and libsndfile decodes the others.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "core/framing.hpp"
#include "io/bytes/fields.hpp"
#include "io/formats/audio/decoders.hpp"
#include "io/formats/audio/headers.hpp"
#include "io/values/packed_source.hpp"

namespace fftpipe::audio {
namespace {

class PcmDecoder final : public Decoder {
public:
    /// The input stands at the first sample.
    PcmDecoder(const Context& context, const Header& header, const NumberFormat& numbers)
        : context_(context),
          numbers_(numbers),
          extent_(header.extent),
          stored_frame_(header.channels * numbers.bytes),
          wraps_(numbers != at_full_scale(numbers)) {
        if (header.rate == 0 || header.channels == 0 || header.channels > limits::channels) {
            context.fail_as_damaged(
                fmt::format("its header states {} channels at {} Hz", header.channels, header.rate));
        }
        part_.format = {static_cast<std::uint32_t>(header.rate), static_cast<std::uint32_t>(header.channels),
                        scalar_for(numbers, context.f64 && !wraps_)};
        part_.tuning = header.tuning;
        const ByteInput& input = context.input;
        if (const auto bytes = input.remaining()) {
            part_.frames = *bytes / stored_frame_;
            part_.exact = extent_.samples_end >= input.position() + *bytes;
        } else if (!extent_.is_placeholder()) {
            part_.frames = stated_frames_left();
        }
    }

    PartInfo info() const override { return part_; }

    std::size_t read(std::span<std::byte> buffer) override {
        std::size_t done = read_chunk(buffer);
        // Data chunks may be small.
        while (done > 0 && done < buffer.size() && !ended_ && stated_frames_left() == 0 &&
               context_.input.has_arrived(chunk_gap_bytes)) {
            done += read_chunk(buffer.subspan(done));
        }
        if (wraps_) {
            for (float& value : std::span(reinterpret_cast<float*>(buffer.data()), done / sizeof(float)))
                value -= value >= 1 ? 2 : 0;
        }
        return done;
    }

    std::uint64_t skip(std::uint64_t frames) override {
        const auto bytes = context_.input.remaining();
        if (!bytes || ended_) return 0;
        frames = std::min({frames, *bytes / stored_frame_, stated_frames_left()});
        context_.input.skip(frames * stored_frame_);
        return frames;
    }

private:
    static constexpr std::size_t chunk_gap_bytes = 4096;

    std::size_t read_chunk(std::span<std::byte> buffer) {
        while (!ended_ && stated_frames_left() == 0) {
            const Sequel sequel = pass_stated_end(context_, extent_);
            ended_ = sequel == Sequel::nothing;
            if (sequel == Sequel::unstated_samples) extent_.samples_end = unknown_size;
        }
        if (ended_) return 0;
        const std::size_t frame_bytes = part_.format.frame_bytes();
        const std::size_t frames = std::min<std::uint64_t>(buffer.size() / frame_bytes, stated_frames_left());
        const std::size_t bytes = read_numbers(context_.input, numbers_, buffer.first(frames * frame_bytes),
                                               part_.format.scalar, frame_bytes);
        if (bytes == 0) {
            ended_ = true;
            context_.input.skip_rest();
            if (!extent_.is_placeholder()) context_.warn_of_early_end();
        }
        return bytes;
    }

    std::uint64_t stated_frames_left() const {
        return (extent_.samples_end - context_.input.position()) / stored_frame_;
    }

    Context context_;
    NumberFormat numbers_;
    Extent extent_;
    std::size_t stored_frame_;
    bool wraps_;  ///< the integers lie at the low end, where their sign may not be extended
    PartInfo part_;
    bool ended_ = false;
};

/// The true format of integers that are said to leave some of 4 bytes unused. They belong at the high end,
/// but ALSA's recorder puts them at the low end, and Cool Edit means floats. The first samples after silence
/// tell.
std::optional<NumberFormat> padded_numbers(ByteInput& input, const Header& header) {
    constexpr std::size_t evidence_bytes = 16 << 10;
    constexpr std::size_t longest_silence_bytes = 16 << 20;
    const Extent& extent = header.extent;
    if (header.encoding != Encoding::integers || header.block_bytes != 4 * header.channels ||
        header.bits < 9 || header.bits > 24 || extent.dialect.big_endian) {
        return std::nullopt;
    }
    const std::size_t start = extent.samples_start - input.position();
    const std::size_t end = std::min<std::uint64_t>(extent.is_placeholder() ? unknown_size : extent.bytes(),
                                                    longest_silence_bytes);
    std::size_t evidence = 0;
    bool uses_low_byte = false;
    bool uses_high_byte = false;
    bool may_be_floats = !header.numbers;
    for (std::size_t offset = 0; offset + 4 <= end && evidence < evidence_bytes; offset += 4) {
        const std::string_view bytes = input.peek_from(start + offset, 4);
        if (bytes.size() < 4) break;
        const std::uint64_t sample = header_number(bytes, false);
        if (sample == 0 && evidence == 0) continue;
        evidence += 4;
        const bool is_negative = (sample >> (header.bits - 1) & 1) != 0;
        uses_low_byte = uses_low_byte || (sample & 0xFF) != 0;
        uses_high_byte = uses_high_byte || (sample >> 24 != 0 && (sample >> 24 != 0xFF || !is_negative));
        const std::uint64_t exponent = sample >> 23 & 0xFF;
        may_be_floats = may_be_floats && (exponent == 0 || (exponent > 64 && exponent < 144));
    }
    // Where there is only silence, a header that breaks WAV's rules is taken for ALSA's.
    if (evidence > 0 ? uses_low_byte && !uses_high_byte : !header.numbers)
        return {{NumberKind::signed_integer, 4, false, 0, std::ldexp(2, -static_cast<int>(header.bits))}};
    return at_full_scale(
        {may_be_floats && uses_high_byte ? NumberKind::floating : NumberKind::signed_integer, 4});
}

/// libsndfile trusts the data size and makes up the rest of a partial block, so it is shown the true size.
std::unique_ptr<Decoder> open_encoded(const Context& context, const Header& header) {
    ByteInput& input = context.input;
    input.spool();
    const std::uint64_t start = input.position();
    const std::uint64_t file_end = start + input.remaining().value_or(0);
    Extent extent = header.extent;
    input.seek(extent.samples_end);
    const Sequel sequel = pass_stated_end(context, extent);
    if (sequel == Sequel::data_chunk)
        input.fail("it has several data chunks, which can be read only where the samples are linear");
    const bool is_cut = extent.samples_end > file_end;
    const bool fills_file = is_cut || sequel == Sequel::unstated_samples;
    Corrections corrections;
    corrections.end = fills_file ? file_end : input.position();
    corrections.is_cut = is_cut && !extent.is_placeholder();
    corrections.rate = static_cast<std::uint32_t>(header.rate);
    input.seek(start);

    const Dialect& dialect = extent.dialect;
    std::uint64_t size = fills_file ? file_end - std::min(file_end, extent.samples_start) : extent.bytes();
    const std::uint64_t partial_block = size % std::max<std::uint64_t>(1, header.block_bytes);
    // A single byte is padding.
    if (is_cut || partial_block == 1) size -= partial_block;
    Patch& patch = corrections.patch;
    patch.position = header.size_offset;
    if (header.size_offset > 0) patch.bytes = little_endian(size + header.size_surplus, dialect.size_bytes);
    if (dialect.big_endian) std::ranges::reverse(patch.bytes);
    // GSM packs 320 samples into 65 bytes, and libsndfile makes a block of the padding after an odd size.
    if (header.encoding == Encoding::gsm) corrections.frames = size / 65 * 320;
    return open_whole_file(context, corrections);
}

}  // namespace

std::unique_ptr<Decoder> open_headed(const Context& context) {
    ByteInput& input = context.input;
    const Header header = read_header(context);
    auto numbers = padded_numbers(input, header);
    if (!numbers && header.numbers) numbers = at_full_scale(*header.numbers);
    if (!numbers && header.encoding != Encoding::mp3) return open_encoded(context, header);
    input.skip(header.extent.samples_start - input.position());
    if (!numbers) return open_mpeg(context);
    return std::make_unique<PcmDecoder>(context, header, *numbers);
}

}  // namespace fftpipe::audio
