#include <FLAC/stream_encoder.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <new>
#include <vector>

#include "io/formats/audio/audio_writer.hpp"

namespace fftpipe {
namespace {

class FlacWriter final : public AudioWriter {
public:
    FlacWriter(OutputFile& file, AudioEncoding encoding) : file_(file), encoding_(encoding) {
        // The length and the checksum come first in the file, and many readers need them.
        file_.make_seekable();
        FLAC__StreamEncoder* encoder = encoder_.get();
        if (encoder == nullptr) throw std::bad_alloc();
        FLAC__stream_encoder_set_sample_rate(encoder, encoding.rate);
        FLAC__stream_encoder_set_channels(encoder, encoding.channels);
        FLAC__stream_encoder_set_bits_per_sample(encoder, encoding.bits);
        // The subset is for streaming, and lacks the rates that a block's header cannot spell.
        FLAC__stream_encoder_set_streamable_subset(encoder,
                                                   FLAC__format_sample_rate_is_subset(encoding.rate));
        require(FLAC__stream_encoder_init_stream(encoder, on_write, on_seek, on_tell, nullptr, this) ==
                FLAC__STREAM_ENCODER_INIT_STATUS_OK);
    }

    void write(std::span<const std::byte> samples) override {
        if (samples.empty()) return;
        integers_.resize(samples.size() / sizeof(FLAC__int32));
        std::memcpy(integers_.data(), samples.data(), samples.size());
        for (FLAC__int32& integer : integers_) integer >>= 32 - encoding_.bits;
        require(FLAC__stream_encoder_process_interleaved(encoder_.get(), integers_.data(),
                                                         integers_.size() / encoding_.channels) != 0);
    }

    void finish() override { require(FLAC__stream_encoder_finish(encoder_.get()) != 0); }

private:
    void require(bool succeeded) const {
        if (failure_) std::rethrow_exception(failure_);
        if (!succeeded) throw Error(file_.name() + ": libFLAC cannot write this file. Write a .wav file");
    }

    static FLAC__StreamEncoderTellStatus on_tell(const FLAC__StreamEncoder*, FLAC__uint64* position,
                                                 void* self) {
        *position = static_cast<FlacWriter*>(self)->position_;
        return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
    }

    static FLAC__StreamEncoderSeekStatus on_seek(const FLAC__StreamEncoder*, FLAC__uint64 position,
                                                 void* self) {
        static_cast<FlacWriter*>(self)->position_ = position;
        return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
    }

    static FLAC__StreamEncoderWriteStatus on_write(const FLAC__StreamEncoder*, const FLAC__byte* data,
                                                   std::size_t count, std::uint32_t, std::uint32_t,
                                                   void* self) {
        auto& flac = *static_cast<FlacWriter*>(self);
        const auto bytes = std::as_bytes(std::span(data, count));
        try {
            flac.position_ == flac.size_ ? flac.file_.write(bytes)
                                         : flac.file_.write_at(flac.position_, bytes);
        } catch (...) {
            flac.failure_ = std::current_exception();  // it cannot pass through C
            return FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
        }
        flac.position_ += count;
        flac.size_ = std::max(flac.size_, flac.position_);
        return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
    }

    OutputFile& file_;
    AudioEncoding encoding_;
    std::uint64_t position_ = 0;
    std::uint64_t size_ = 0;
    std::vector<FLAC__int32> integers_;
    std::exception_ptr failure_;
    const std::unique_ptr<FLAC__StreamEncoder, void (*)(FLAC__StreamEncoder*)> encoder_{
        FLAC__stream_encoder_new(), FLAC__stream_encoder_delete};
};

}  // namespace

std::unique_ptr<AudioWriter> open_flac_writer(OutputFile& file, AudioEncoding encoding) {
    return std::make_unique<FlacWriter>(file, encoding);
}

}  // namespace fftpipe
