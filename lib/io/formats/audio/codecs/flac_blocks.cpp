#include "io/formats/audio/codecs/flac_blocks.hpp"

#include <cmath>
#include <new>
#include <utility>

#include "io/formats/audio/codecs/interleave.hpp"

namespace fftpipe::audio {
namespace {

void store_block(const FlacStream& stream, std::span<const FLAC__int32* const> planes, std::size_t frames,
                 std::byte* to) {
    const double unit = std::ldexp(2, -static_cast<int>(stream.bits));
    if (stream.part.format.scalar == Scalar::s16) {
        interleave_planes<std::int16_t>(planes, frames, to, [shift = 16 - stream.bits](int x) {
            return static_cast<std::int16_t>(x << shift);
        });
    } else if (stream.part.format.scalar == Scalar::f32) {
        interleave_planes<float>(planes, frames, to, [scale = static_cast<float>(unit)](int x) {
            return static_cast<float>(x) * scale;
        });
    } else {
        interleave_planes<double>(planes, frames, to, [unit](int x) { return x * unit; });
    }
}

}  // namespace

FlacBlocks::FlacBlocks(const FlacStream& stream, Fetch fetch)
    : stream_(stream), fetch_(std::move(fetch)), decoded_position_(stream.header.size()) {
    const auto on_read = [](const FLAC__StreamDecoder*, FLAC__byte* buffer, std::size_t* bytes, void* self) {
        auto& blocks = *static_cast<FlacBlocks*>(self);
        try {
            *bytes = blocks.read_bytes(std::as_writable_bytes(std::span(buffer, *bytes)));
        } catch (...) {
            blocks.failure_ = std::current_exception();
            return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
        }
        return *bytes > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                          : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    };
    const auto on_tell = [](const FLAC__StreamDecoder*, FLAC__uint64* position, void* self) {
        *position = static_cast<FlacBlocks*>(self)->position_;
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    };
    const auto on_block = [](const FLAC__StreamDecoder*, const FLAC__Frame* frame,
                             const FLAC__int32* const* planes, void* self) {
        auto& blocks = *static_cast<FlacBlocks*>(self);
        try {
            blocks.take_block(frame->header, planes);
        } catch (...) {
            blocks.failure_ = std::current_exception();
        }
        return blocks.failure_ || !blocks.damage_.empty() ? FLAC__STREAM_DECODER_WRITE_STATUS_ABORT
                                                          : FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    };
    const auto on_error = [](const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus status, void* self) {
        auto& blocks = *static_cast<FlacBlocks*>(self);
        if (!std::exchange(blocks.is_lost_, true) &&
            status == FLAC__STREAM_DECODER_ERROR_STATUS_FRAME_CRC_MISMATCH) {
            blocks.damage_ = "a checksum is wrong";
        }
    };
    if (!decoder_ || FLAC__stream_decoder_init_stream(decoder_.get(), on_read, nullptr, on_tell, nullptr,
                                                      nullptr, on_block, nullptr, on_error,
                                                      this) != FLAC__STREAM_DECODER_INIT_STATUS_OK) {
        throw std::bad_alloc();
    }
}

std::span<const std::byte> FlacBlocks::next(std::span<std::byte> room) {
    room_ = room;
    block_ = {};
    while (block_.empty() && damage_.empty() && FLAC__stream_decoder_process_single(decoder_.get()) != 0 &&
           FLAC__stream_decoder_get_state(decoder_.get()) != FLAC__STREAM_DECODER_END_OF_STREAM) {
    }
    if (failure_) std::rethrow_exception(failure_);
    if (!damage_.empty()) return {};
    if (!block_.empty()) FLAC__stream_decoder_get_decode_position(decoder_.get(), &decoded_position_);
    return block_;
}

std::size_t FlacBlocks::read_bytes(std::span<std::byte> buffer) {
    const std::size_t count =
        position_ < stream_.header.size()
            ? stream_.header.copy(reinterpret_cast<char*>(buffer.data()), buffer.size(), position_)
            : fetch_(buffer);
    position_ += count;
    return count;
}

void FlacBlocks::take_block(const FLAC__FrameHeader& header, const FLAC__int32* const* planes) {
    const Format& format = stream_.part.format;
    if (is_lost_) {
        damage_ = "a block cannot be decoded";
    } else if (!block_.empty()) {
        // libFLAC makes up silent blocks for those that are missing, and gives them in one call with the
        // next.
        damage_ = "blocks are missing";
    } else if (header.channels != format.channels || header.bits_per_sample != stream_.bits ||
               header.sample_rate != format.rate) {
        damage_ = "its format changes";
    } else {
        const std::size_t bytes = header.blocksize * format.frame_bytes();
        if (bytes > room_.size()) overflow_.resize(bytes);
        block_ = bytes > room_.size() ? overflow_ : room_.first(bytes);
        store_block(stream_, {planes, format.channels}, header.blocksize, block_.data());
    }
}

}  // namespace fftpipe::audio
