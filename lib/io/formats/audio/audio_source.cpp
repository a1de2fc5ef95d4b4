#include "io/formats/audio/audio_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <utility>

#include "core/setting.hpp"
#include "io/counted_source.hpp"
#include "io/formats/audio/codecs/mpeg_frames.hpp"
#include "io/formats/audio/decoders.hpp"

namespace fftpipe::audio {
namespace {

/// More bytes than this after a part are not a tag of some rare kind.
constexpr std::size_t trailer_bytes = 64 << 10;

/// A longer jump of the timestamps is taken for a clock that was reset.
constexpr double longest_gap_seconds = 3600;
/// The silence in all gaps together: some three hours of stereo.
constexpr std::uint64_t most_silent_values = 1 << 30;

std::unique_ptr<Decoder> try_without_ffmpeg(const Context& context, Container container) {
    switch (container) {
        case Container::headed:
            return open_headed(context);
        case Container::flac:
            return open_flac(context);
        case Container::ogg:
            return open_ogg(context);
        case Container::mpeg:
            return open_mpeg(context);
        case Container::sndfile:
            return open_whole_file(context, {});
        case Container::ffmpeg:
        case Container::broadcast:
            break;
    }
    return nullptr;
}

std::unique_ptr<Decoder> open_part(const Context& context, const Signature& signature) {
    auto decoder = try_without_ffmpeg(context, signature.container);
    return decoder ? std::move(decoder) : open_with_ffmpeg(context, signature);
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
        describe_signal();
        source.size_hint = part.frames;
        if (part.tuning) source.tunings = {{0, *part.tuning}};
        if (part.exact) {
            if (part.frames == 0) input_.fail("there are no samples in it");
            source.array.dimensions.front().size = *part.frames;
        }
    }

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        while (silent_frames_ == 0) {
            if (const std::size_t bytes = decoder_->read(buffer); bytes > 0) {
                if (!decoder_->info().is_finite) require_finite(buffer.first(bytes));
                return bytes;
            }
            if (const auto gap = decoder_->resume()) {
                if (*gap > 0) fill_gap(*gap);
            } else if (!open_next_part()) {
                return 0;
            }
            if (decoder_->info().format != format_) change_format();
        }
        const std::size_t frames =
            std::min<std::uint64_t>(silent_frames_, buffer.size() / format_.frame_bytes());
        silent_frames_ -= frames;
        std::fill_n(buffer.data(), frames * format_.frame_bytes(), std::byte{0});
        return frames * format_.frame_bytes();
    }

    std::uint64_t pass_over(std::uint64_t frames) override {
        const std::uint64_t silent = std::min(frames, silent_frames_);
        silent_frames_ -= silent;
        return silent + decoder_->skip(frames - silent);
    }

    void fill_gap(std::uint64_t frames) {
        const double seconds = static_cast<double>(frames) / format_.rate;
        const bool fits = seconds <= longest_gap_seconds && frames * format_.channels <= silence_allowed_;
        if (fits) {
            silent_frames_ = frames;
            silence_allowed_ -= frames * format_.channels;
        }
        if (std::exchange(fits ? has_filled_ : has_closed_, true)) return;
        context_.warn(fmt::format("its timestamps skip {:.4g} s at {:.1f} s. {}", seconds, seconds_done(),
                                  fits ? "This gap and any later ones are filled with silence"
                                       : "That is too much to fill with silence, so later times are early"));
    }

    bool open_next_part() {
        skip_tags(input_);
        if (input_.at_end()) return false;
        const auto signature = recognise(input_);
        if (!signature) {
            judge_trailer();
            return false;
        }
        decoder_ = open_part(context_, *signature);
        return true;
    }

    [[noreturn]] void change_format() {
        const Format next = decoder_->info().format;
        const std::string fault = message(
            "{}: it is joined from parts that differ: {} until {:.1f} s, then {}. To convert them all, give "
            "`resample` HZ{}",
            input_.name(), describe(format_), seconds_done(), describe(next),
            next.channels == format_.channels ? "" : spelled(" and `mono`"));
        const std::uint64_t frames = steps_done();
        earlier_seconds_ = seconds_done();
        format_ = next;
        restart();
        describe_signal();
        throw FormatChange(fault, frames);
    }

    void describe_signal() {
        ArrayInfo& array = mutable_info().array;
        array = signal_array({format_.scalar, false}, format_.channels, format_.rate);
        array.full_scale = true;
    }

    void judge_trailer() {
        const std::string_view rest = input_.peek(trailer_bytes);
        if (rest.size() == trailer_bytes || find_mpeg_frames(rest) ||
            rest.find("OggS") != std::string_view::npos) {
            context_.fail_as_damaged(fmt::format("at {:.1f} s, byte {}", seconds_done(), input_.position()));
        }
        context_.warn(fmt::format("its last {} bytes are not audio, and were left out", rest.size()));
    }

    double seconds_done() const {
        return earlier_seconds_ + static_cast<double>(steps_done()) / format_.rate;
    }

    ByteInput input_;
    Context context_;
    std::unique_ptr<Decoder> decoder_;
    Format format_;
    double earlier_seconds_ = 0;  ///< of parts in other formats
    std::uint64_t silent_frames_ = 0;
    std::uint64_t silence_allowed_ = most_silent_values;
    bool has_filled_ = false;
    bool has_closed_ = false;
};

}  // namespace

std::unique_ptr<Source> open_audio(ByteInput input, const Signature& signature, bool f64,
                                   Reporter& reporter) {
    return std::make_unique<AudioSource>(std::move(input), signature, f64, reporter);
}

}  // namespace fftpipe::audio
