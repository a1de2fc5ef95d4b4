// FLAC through libFLAC itself. libsndfile's wrapper adds a quarter to its time, and opens one file at a time.
#include <FLAC/stream_decoder.h>
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <new>
#include <utility>
#include <vector>

#include "io/formats/audio/decoders.hpp"

namespace fftpipe::audio {
namespace {

/// More than libFLAC reads ahead, and than a tag after the last frame.
constexpr std::size_t flac_slack_bytes = 64 << 10;
constexpr std::size_t id3v1_bytes = 128;

template <typename Sample, typename Convert>
void interleave_planes(std::span<const FLAC__int32* const> planes, std::size_t frames, std::byte* bytes,
                       Convert convert) {
    auto* const samples = reinterpret_cast<Sample*>(bytes);
    // Fixed counts let the usual cases vectorise.
    if (planes.size() == 1) {
        std::transform(planes[0], planes[0] + frames, samples, convert);
    } else if (planes.size() == 2) {
        for (std::size_t i = 0; i < frames; ++i) {
            samples[2 * i] = convert(planes[0][i]);
            samples[2 * i + 1] = convert(planes[1][i]);
        }
    } else {
        for (std::size_t channel = 0; channel < planes.size(); ++channel) {
            for (std::size_t i = 0; i < frames; ++i)
                samples[i * planes.size() + channel] = convert(planes[channel][i]);
        }
    }
}

class FlacDecoder final : public Decoder {
public:
    explicit FlacDecoder(const Context& context)
        : context_(context),
          start_(context.input.position()),
          file_(streamed_part(context.input, *splitter_)) {
        if (!decoder_) throw std::bad_alloc();
    }

    /// False if another decoder should try.
    bool begin() {
        FLAC__stream_decoder_init_stream(decoder_.get(), on_read, nullptr, on_tell, nullptr, nullptr,
                                         on_block, on_metadata, on_error, this);
        const bool has_header =
            call(FLAC__stream_decoder_process_until_end_of_metadata) && !error_ && part_.format.rate > 0;
        has_header ? file_->commit() : file_->abandon();
        return has_header;
    }

    PartInfo info() const override { return part_; }

    std::size_t read(std::span<std::byte> buffer) override {
        Patience none(std::chrono::milliseconds(0));
        room_ = buffer;
        while (!room_.empty()) {
            if (!pending_.empty()) {
                const std::size_t count = std::min(pending_.size(), room_.size());
                std::copy_n(pending_.data(), count, room_.data());
                pending_ = pending_.subspan(count);
                room_ = room_.subspan(count);
            } else if (!ended_ &&
                       (room_.size() == buffer.size() || context_.input.await(flac_slack_bytes, none))) {
                decode_block();
            } else {
                break;
            }
        }
        return buffer.size() - room_.size();
    }

private:
    /// Exceptions cannot pass through libFLAC, so the callbacks keep them for here.
    bool call(FLAC__bool (*step)(FLAC__StreamDecoder*)) {
        const bool succeeded = step(decoder_.get()) != 0;
        if (failure_) std::rethrow_exception(failure_);
        return succeeded;
    }

    template <typename Step>
    bool guarded(const Step& step) {
        try {
            step();
        } catch (...) {
            failure_ = std::current_exception();
        }
        return !failure_;
    }

    void decode_block() {
        // Reading past the stated end would make an error of a tag that follows it.
        if (frames_done_ == part_.frames) return finish();
        frames_before_call_ = frames_done_;
        const bool goes_on =
            call(FLAC__stream_decoder_process_single) &&
            FLAC__stream_decoder_get_state(decoder_.get()) != FLAC__STREAM_DECODER_END_OF_STREAM;
        if (frames_done_ > frames_before_call_)
            FLAC__stream_decoder_get_decode_position(decoder_.get(), &decoded_position_);
        if (!goes_on) finish();
    }

    void finish() {
        ended_ = true;
        file_->finish();
        const std::uint64_t undecoded = context_.input.position() - start_ - decoded_position_;
        const bool tagged = error_ && undecoded == id3v1_bytes;
        const bool cut = part_.frames ? frames_done_ < *part_.frames : undecoded > 0 && !tagged;
        if (error_ == FLAC__STREAM_DECODER_ERROR_STATUS_FRAME_CRC_MISMATCH) fail_here("a checksum is wrong");
        if (undecoded > flac_slack_bytes && (error_ || !cut))
            fail_here("what follows is not part of the stream");
        if (cut && frames_done_ > 0) context_.warn_of_early_end();
    }

    void take_block(const FLAC__FrameHeader& header, const FLAC__int32* const* planes) {
        // Bytes that make no sense are a cut or a tag if they come last, and damage if a block follows them.
        if (error_) fail_here("a block cannot be decoded");
        // libFLAC makes up silent blocks for those that are missing, and gives them in one call with the
        // next.
        if (frames_done_ > frames_before_call_) fail_here("blocks are missing");
        const Format& format = part_.format;
        if (header.channels != format.channels || header.bits_per_sample != bits_ ||
            header.sample_rate != format.rate) {
            fail_here("its format changes");
        }
        const std::size_t frames =
            std::min<std::uint64_t>(header.blocksize, part_.frames.value_or(unlimited) - frames_done_);
        const std::size_t bytes = frames * format.frame_bytes();
        if (bytes <= room_.size()) {
            store({planes, format.channels}, frames, std::exchange(room_, room_.subspan(bytes)).data());
        } else {
            block_.resize(bytes);
            store({planes, format.channels}, frames, block_.data());
            pending_ = block_;
        }
        frames_done_ += frames;
    }

    void store(std::span<const FLAC__int32* const> planes, std::size_t frames, std::byte* to) const {
        const double unit = std::ldexp(2, -static_cast<int>(bits_));
        if (part_.format.scalar == Scalar::s16) {
            interleave_planes<std::int16_t>(planes, frames, to, [shift = 16 - bits_](int x) {
                return static_cast<std::int16_t>(x << shift);
            });
        } else if (part_.format.scalar == Scalar::f32) {
            interleave_planes<float>(planes, frames, to, [scale = static_cast<float>(unit)](int x) {
                return static_cast<float>(x) * scale;
            });
        } else {
            interleave_planes<double>(planes, frames, to, [unit](int x) { return x * unit; });
        }
    }

    [[noreturn]] void fail_here(std::string_view cause) const {
        context_.fail_as_damaged(
            fmt::format("at {:.1f} s: {}", static_cast<double>(frames_done_) / part_.format.rate, cause));
    }

    static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder*, FLAC__byte* buffer,
                                                 std::size_t* bytes, void* self) {
        auto& flac = *static_cast<FlacDecoder*>(self);
        const auto fetch = [&] {
            *bytes = flac.file_->read_at(flac.position_, std::as_writable_bytes(std::span(buffer, *bytes)));
        };
        if (!flac.guarded(fetch)) return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
        flac.position_ += *bytes;
        return *bytes > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                          : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }

    static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder*, FLAC__uint64* position,
                                                 void* self) {
        *position = static_cast<FlacDecoder*>(self)->position_;
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    }

    static FLAC__StreamDecoderWriteStatus on_block(const FLAC__StreamDecoder*, const FLAC__Frame* frame,
                                                   const FLAC__int32* const* planes, void* self) {
        auto& flac = *static_cast<FlacDecoder*>(self);
        return flac.guarded([&] { flac.take_block(frame->header, planes); })
                   ? FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE
                   : FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }

    /// Called for STREAMINFO alone.
    static void on_metadata(const FLAC__StreamDecoder*, const FLAC__StreamMetadata* metadata, void* self) {
        auto& flac = *static_cast<FlacDecoder*>(self);
        if (flac.bits_ != 0) return;
        const FLAC__StreamMetadata_StreamInfo& stream = metadata->data.stream_info;
        flac.bits_ = stream.bits_per_sample;
        const Scalar wide = flac.bits_ > 24 && flac.context_.f64 ? Scalar::f64 : Scalar::f32;
        flac.part_.format = {stream.sample_rate, stream.channels, flac.bits_ <= 16 ? Scalar::s16 : wide};
        if (stream.total_samples > 0) flac.part_.frames = stream.total_samples;
    }

    static void on_error(const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus status, void* self) {
        auto& flac = *static_cast<FlacDecoder*>(self);
        if (!flac.error_) flac.error_ = status;
    }

    static constexpr std::uint64_t unlimited = ~std::uint64_t{0};

    Context context_;
    const std::uint64_t start_;
    const std::unique_ptr<Splitter> splitter_ = flac_splitter();
    const std::unique_ptr<VirtualFile> file_;
    PartInfo part_;
    std::uint32_t bits_ = 0;
    std::uint64_t position_ = 0;
    FLAC__uint64 decoded_position_ = 0;  ///< the end of the last good block
    std::uint64_t frames_done_ = 0;
    std::uint64_t frames_before_call_ = 0;
    std::span<std::byte> room_;  ///< what is left of the caller's buffer
    std::vector<std::byte> block_;
    std::span<const std::byte> pending_;  ///< the rest of `block_`
    std::optional<FLAC__StreamDecoderErrorStatus> error_;
    std::exception_ptr failure_;
    bool ended_ = false;
    const std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> decoder_{
        FLAC__stream_decoder_new(), FLAC__stream_decoder_delete};
};

}  // namespace

std::unique_ptr<Decoder> open_flac(const Context& context) {
    auto decoder = std::make_unique<FlacDecoder>(context);
    if (!decoder->begin()) return nullptr;
    return decoder;
}

}  // namespace fftpipe::audio
