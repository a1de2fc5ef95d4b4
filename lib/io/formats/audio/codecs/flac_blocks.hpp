// FLAC's frames through libFLAC. They are called blocks here, since a frame is a sample of each channel.
#pragma once

#include <FLAC/stream_decoder.h>

#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "io/formats/audio/decoder.hpp"

namespace fftpipe::audio {

/// What STREAMINFO says.
struct FlacStream {
    /// The start of a file whose only metadata it is.
    std::string header;
    PartInfo part;
    std::uint32_t bits = 0;
    std::uint32_t least_block_frames = 0;
    std::uint32_t most_block_frames = 0;
};

/// Decodes a run of blocks, which may start at any block of the stream.
class FlacBlocks {
public:
    /// Reads some bytes: none at the end.
    using Fetch = std::function<std::size_t(std::span<std::byte> buffer)>;

    FlacBlocks(const FlacStream& stream, Fetch fetch);
    FlacBlocks(const FlacBlocks&) = delete;
    FlacBlocks& operator=(const FlacBlocks&) = delete;

    /// The next block's samples. They are at the start of `room` if they fit there, and else last until the
    /// next call. Empty at the end and at damage.
    std::span<const std::byte> next(std::span<std::byte> room);
    /// What is wrong, if that is certain.
    std::string_view damage() const { return damage_; }
    /// Whether bytes after the last block made no sense. They may be a tag, or a block that was cut.
    bool is_lost() const { return is_lost_; }
    /// Up to the end of the last block.
    std::uint64_t decoded_bytes() const { return decoded_position_ - stream_.header.size(); }

private:
    std::size_t read_bytes(std::span<std::byte> buffer);
    void take_block(const FLAC__FrameHeader& header, const FLAC__int32* const* planes);

    const FlacStream& stream_;
    Fetch fetch_;
    std::uint64_t position_ = 0;  ///< counts the header too
    FLAC__uint64 decoded_position_;
    std::span<std::byte> room_;
    std::span<std::byte> block_;
    std::vector<std::byte> overflow_;
    std::string_view damage_;
    bool is_lost_ = false;
    /// An exception may not pass through C code.
    std::exception_ptr failure_;
    const std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> decoder_{
        FLAC__stream_decoder_new(), FLAC__stream_decoder_delete};
};

}  // namespace fftpipe::audio
