// MP3 and MP2 through libmpg123, which is given one frame at a time.
#include <mpg123.h>

#include <algorithm>
#include <new>

#include "io/bytes/fields.hpp"
#include "io/formats/audio/codecs/mpeg_frames.hpp"
#include "io/formats/audio/codecs/packets.hpp"
#include "io/formats/audio/decoders.hpp"

namespace fftpipe::audio {
namespace {

/// The frames by which any Layer III decoder delays its output.
constexpr std::uint64_t mp3_decoder_delay = 529;

/// What an encoder notes in a first frame that holds no audio.
struct XingHeader {
    std::uint64_t packets = 0;  ///< that follow it: 0 where it does not say
    /// The frames that the encoder added at each end, from LAME's extension.
    std::uint64_t delay = 0;
    std::uint64_t padding = 0;
};

std::optional<XingHeader> parse_xing_header(std::string_view bytes, const MpegFrame& frame) {
    if (frame.layer != 3 || bytes.size() < frame.side_bytes + 12) return std::nullopt;
    bytes.remove_prefix(frame.side_bytes);
    if (!bytes.starts_with("Xing") && !bytes.starts_with("Info")) return std::nullopt;
    const auto size_if = [&](int flag, std::size_t size) { return (bytes[7] & flag) != 0 ? size : 0; };
    XingHeader xing{.packets = header_number(bytes.substr(8, size_if(1, 4)), true)};
    // After the counts of packets and bytes, a table for seeking, and the quality.
    const std::size_t lame = 8 + size_if(1, 4) + size_if(2, 4) + size_if(4, 100) + size_if(8, 4);
    if (lame + 24 <= bytes.size() && bytes[lame] != 0) {
        const std::uint64_t added = header_number(bytes.substr(lame + 21, 3), true);
        xing.delay = added >> 12;
        xing.padding = added & 0xFFF;
    }
    return xing;
}

class MpegDecoder final : public PacketDecoder {
public:
    MpegDecoder() {
        constexpr long flags = MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_NO_READAHEAD | MPG123_NO_RESYNC |
                               MPG123_IGNORE_INFOFRAME;
        if (!handle_ || mpg123_param(handle_.get(), MPG123_FLAGS, flags, 0) != MPG123_OK ||
            mpg123_open_feed(handle_.get()) != MPG123_OK) {
            throw std::bad_alloc();
        }
    }

    bool decode(std::string_view packet, std::span<float> samples) override {
        mpg123_feed(handle_.get(), reinterpret_cast<const unsigned char*>(packet.data()), packet.size());
        unsigned char* output = nullptr;
        std::size_t bytes = 0;
        int status = MPG123_NEW_FORMAT;
        while (status == MPG123_NEW_FORMAT)
            status = mpg123_decode_frame(handle_.get(), nullptr, &output, &bytes);
        if (status != MPG123_OK || bytes != samples.size_bytes()) return false;
        std::copy_n(output, bytes, reinterpret_cast<unsigned char*>(samples.data()));
        return true;
    }

private:
    const std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle_{mpg123_new(nullptr, nullptr),
                                                                           mpg123_delete};
};

class MpegStream final : public PacketStream {
public:
    MpegStream(ByteInput& input, const MpegFrame& first) : input_(input), first_(first) {
        part_.format = {first.rate, first.channels, Scalar::f32};
        if (const auto bytes = input.remaining()) part_.frames = *bytes / first.bytes * first.samples;
        const auto xing = parse_xing_header(input.peek(first.bytes), first);
        if (!xing) return;
        input.skip(first.bytes);
        if (xing->packets == 0) return;
        stated_frames_ = xing->packets * first.samples;
        audio_start_ = xing->delay + mp3_decoder_delay;
        audio_end_ = *stated_frames_ + mp3_decoder_delay - std::min(*stated_frames_, xing->padding);
        audio_end_ = std::min(audio_end_, *stated_frames_);
        part_.frames = audio_end_ - std::min(audio_end_, audio_start_);
    }

    PartInfo info() const override { return part_; }

    bool walk(Packets& packets) override {
        if (frames_ == stated_frames_) return false;
        const auto frame = parse_mpeg_header(input_.peek(4));
        if (!frame || !frame->matches(first_)) return false;
        const std::string_view bytes = input_.peek(frame->bytes);
        if (parse_xing_header(bytes, *frame)) return false;
        has_fragment_ = bytes.size() < frame->bytes;
        if (!has_fragment_) {
            Packet& packet = packets.add(bytes, frame->samples);
            packet.drop_front(audio_start_ - std::min(audio_start_, frames_));
            frames_ += frame->samples;
            packet.drop_back(frames_ - std::min(frames_, audio_end_));
        }
        input_.skip(bytes.size());
        return !has_fragment_;
    }

    bool was_cut() const override { return has_fragment_ || (stated_frames_ && frames_ < audio_end_); }

    std::optional<std::size_t> run_up(const Packets& packets, std::size_t end) const override {
        // Two packets fill the filter banks. In Layer III, their data may start 511 bytes back, in packets
        // before them. libmpg123 passes those bytes on only through packets that had their own.
        std::size_t count = std::min<std::size_t>(2, end);
        constexpr std::size_t checksum_bytes = 2;
        for (std::size_t bytes = 0; first_.layer == 3 && bytes < 2 * 511 && count < end; ++count) {
            const std::size_t size = packets.list[end - 1 - count].bytes;
            bytes += size - std::min(size, first_.side_bytes + checksum_bytes);
        }
        return count;
    }

    std::unique_ptr<PacketDecoder> make_decoder() const override { return std::make_unique<MpegDecoder>(); }

private:
    ByteInput& input_;
    const MpegFrame first_;
    PartInfo part_;
    /// These all count the encoder's padding too.
    std::uint64_t frames_ = 0;
    std::optional<std::uint64_t> stated_frames_;
    std::uint64_t audio_start_ = 0;
    std::uint64_t audio_end_ = ~std::uint64_t{0};
    bool has_fragment_ = false;
};

}  // namespace

std::unique_ptr<Decoder> open_mpeg(const Context& context) {
    const auto first = parse_mpeg_header(context.input.peek(4));
    return first ? decode_packets(context, std::make_unique<MpegStream>(context.input, *first)) : nullptr;
}

}  // namespace fftpipe::audio
