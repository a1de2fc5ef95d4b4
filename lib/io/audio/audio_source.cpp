#include "io/audio/audio_source.hpp"

#include <spdlog/fmt/fmt.h>

#include "io/audio/decoders.hpp"
#include "io/audio/pcm.hpp"
#include "io/counted_source.hpp"

namespace fftpipe::audio {
namespace {

/// More bytes than this after a part are not a tag of some rare kind.
constexpr std::size_t trailer_bytes = 64 << 10;

/// Of an AIFF or AU file, so that what follows it is not passed over.
std::optional<std::uint64_t> stated_end(ByteInput& input) {
    const std::string_view header = input.peek(12);
    if (header.size() < 12) return std::nullopt;
    const bool is_au = header.starts_with(".snd");
    const std::uint64_t size = header_number(header.substr(is_au ? 8 : 4, 4), true);
    if ((!is_au && !header.starts_with("FORM")) || is_placeholder_size(size)) return std::nullopt;
    return input.position() + (is_au ? header_number(header.substr(4, 4), true) : 8) + size;
}

std::unique_ptr<Decoder> try_without_ffmpeg(const Context& context, Container container) {
    switch (container) {
        case Container::wav:
            return open_wav(context);
        case Container::flac:
            return open_flac(context);
        case Container::ogg:
            return open_compressed(context, ogg_splitter());
        case Container::mpeg:
            return open_compressed(context, mpeg_splitter());
        case Container::au:
            if (auto decoder = open_linear_au(context)) return decoder;
            [[fallthrough]];
        case Container::sndfile:
            return open_whole_file(context, {.end = stated_end(context.input)});
        case Container::ffmpeg:
            break;
    }
    return nullptr;
}

std::unique_ptr<Decoder> open_part(const Context& context, const Signature& signature) {
    auto decoder = try_without_ffmpeg(context, signature.container);
    return decoder ? std::move(decoder) : open_with_ffmpeg(context, signature.name);
}

std::string describe(const Format& format) {
    return fmt::format("{} channels of {} bits at {} Hz", format.channels, 8 * size_of(format.scalar),
                       format.rate);
}

class AudioSource final : public CountedSource {
public:
    AudioSource(ByteInput input, const Signature& signature, bool f64, Reporter& reporter)
        : CountedSource({input.name(), SourceKind::audio}),
          input_(std::move(input)),
          context_{input_, reporter, f64},
          decoder_(open_part(context_, signature)),
          format_(decoder_->info().format) {
        const PartInfo part = decoder_->info();
        SourceInfo& source = mutable_info();
        source.array = signal_array({format_.scalar, false}, format_.channels, format_.rate);
        source.array.full_scale = true;
        source.size_hint = part.frames;
        if (part.exact) {
            if (part.frames == 0) input_.fail("there are no samples in it");
            source.array.dimensions.front().size = *part.frames;
        }
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        do {
            if (const std::size_t bytes = decoder_->read(buffer); bytes > 0) {
                require_finite(buffer.first(bytes));
                return bytes;
            }
        } while (open_next_part());
        return 0;
    }

    std::uint64_t pass_over(std::uint64_t frames) override { return decoder_->skip(frames); }

    bool open_next_part() {
        skip_tags(input_);
        if (input_.at_end()) return false;
        const auto signature = recognise(input_);
        if (!signature) {
            judge_trailer();
            return false;
        }
        decoder_ = open_part(context_, *signature);
        if (decoder_->info().format != format_) {
            input_.fail(
                fmt::format("it is joined from parts that differ: {} until {:.1f} s, then {}. Convert it "
                            "with ffmpeg first",
                            describe(format_), seconds_done(), describe(decoder_->info().format)));
        }
        return true;
    }

    void judge_trailer() {
        const std::string_view rest = input_.peek(trailer_bytes);
        if (rest.size() == trailer_bytes || find_mpeg_frames(rest) ||
            rest.find("OggS") != std::string_view::npos) {
            context_.fail_as_damaged(fmt::format("at {:.1f} s, byte {}", seconds_done(), input_.position()));
        }
        context_.warn(fmt::format("its last {} bytes are not audio, and were left out", rest.size()));
    }

    double seconds_done() const { return static_cast<double>(steps_done()) / format_.rate; }

    ByteInput input_;
    Context context_;
    std::unique_ptr<Decoder> decoder_;
    Format format_;
};

}  // namespace

std::optional<Signature> resynchronise(ByteInput& input) {
    // A slow pipe of something else must not keep its refusal waiting.
    Patience patience(std::chrono::milliseconds(500));
    const bool arrived = input.await(mpeg_search_bytes, patience);
    const auto offset = find_mpeg_frames(arrived ? input.peek(mpeg_search_bytes) : input.peek_at_least(0));
    if (!offset) return std::nullopt;
    input.skip(*offset);
    return recognise(input);
}

std::unique_ptr<Source> open_audio(ByteInput input, const Signature& signature, bool f64,
                                   Reporter& reporter) {
    return std::make_unique<AudioSource>(std::move(input), signature, f64, reporter);
}

}  // namespace fftpipe::audio
