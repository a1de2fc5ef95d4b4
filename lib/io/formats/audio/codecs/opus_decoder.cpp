// Opus through libopus. RFC 7845 describes its place in Ogg.
#include <opus_multistream.h>

#include <algorithm>
#include <new>

#include "io/bytes/fields.hpp"
#include "io/formats/audio/codecs/ogg_stream.hpp"

namespace fftpipe::audio {
namespace {

constexpr std::uint32_t opus_clock_rate = 48000;
/// What a CELT decoder remembers of earlier packets fades to 1e-6 of full scale in this time.
constexpr double opus_run_up_seconds = 0.5;

struct OpusHead {
    std::uint32_t rate = 0;  ///< to decode at
    std::uint32_t pre_skip = 0;
    std::int16_t gain = 0;
    int streams = 1;
    int stereo_streams = 0;
    /// For each channel, which of the streams' channels it is.
    std::vector<unsigned char> mapping;
};

using OpusState = std::unique_ptr<OpusMSDecoder, void (*)(OpusMSDecoder*)>;

/// Null if the header makes no sense.
OpusState make_opus_state(const OpusHead& head) {
    OpusState state(opus_multistream_decoder_create(head.rate, head.mapping.size(), head.streams,
                                                    head.stereo_streams, head.mapping.data(), nullptr),
                    opus_multistream_decoder_destroy);
    if (state) opus_multistream_decoder_ctl(state.get(), OPUS_SET_GAIN(head.gain));
    return state;
}

/// Whether each of the streams in a packet is in CELT mode. All but the last state their size, as in appendix
/// B of RFC 6716. libopus has no call for that.
bool is_celt(std::string_view packet, int streams) {
    std::size_t at = 0;
    const auto next = [&]() -> std::size_t { return at < packet.size() ? packet[at++] & 0xFF : 0; };
    for (; streams > 0; --streams) {
        const std::size_t contents = next();
        if ((contents & 0x80) == 0) return false;
        const std::size_t code = contents & 3;
        const std::size_t layout = code == 3 ? next() : 0;
        const std::size_t frames = code == 3 ? layout & 0x3F : code == 0 ? 1 : 2;
        const bool sizes_differ = code == 2 || (layout & 0x80) != 0;
        std::size_t bytes = 0;
        for (std::size_t padding = (layout & 0x40) != 0 ? 255 : 0; padding == 255;)
            bytes += std::min<std::size_t>(padding = next(), 254);
        for (std::size_t frame = 0; frame < (sizes_differ ? frames : 1); ++frame) {
            const std::size_t low = next();
            bytes += (low < 252 ? low : low + 4 * next()) * (sizes_differ ? 1 : frames);
        }
        at += bytes;
    }
    return true;
}

class OpusPacketDecoder final : public PacketDecoder {
public:
    explicit OpusPacketDecoder(const OpusHead& head)
        : channels_(head.mapping.size()), state_(make_opus_state(head)) {
        if (!state_) throw std::bad_alloc();
    }

    bool decode(std::string_view packet, std::span<float> samples) override {
        const int frames = static_cast<int>(samples.size() / channels_);
        return opus_multistream_decode_float(state_.get(),
                                             reinterpret_cast<const unsigned char*>(packet.data()),
                                             packet.size(), samples.data(), frames, 0) == frames;
    }

private:
    const std::size_t channels_;
    const OpusState state_;
};

class OpusStream final : public OggStream {
public:
    using OggStream::OggStream;

    /// SILK, the mode for speech, computes in integers, and two decoders that once differ may differ for
    /// good.
    std::optional<std::size_t> run_up(const Packets& packets, std::size_t end) const override {
        std::size_t first = end;
        for (double frames = 0; frames < opus_run_up_seconds * head_.rate;
             frames += packets.list[first].frames) {
            if (first == 0 || !is_celt(packets.bytes_of(packets.list[--first]), head_.streams))
                return std::nullopt;
        }
        return end - first;
    }

    std::size_t least_range_frames() const override {
        return (head_.mapping.size() > 2 ? 4 : 8) * head_.rate;
    }

    std::unique_ptr<PacketDecoder> make_decoder() const override {
        return std::make_unique<OpusPacketDecoder>(head_);
    }

private:
    std::optional<Setup> read_headers(OggReader& reader) override {
        if (!parse_head(reader.next_header()) || !make_opus_state(head_) ||
            !reader.next_header().starts_with("OpusTags")) {
            return std::nullopt;
        }
        const std::uint32_t step = opus_clock_rate / head_.rate;
        return Setup{
            {head_.rate, static_cast<std::uint32_t>(head_.mapping.size())}, step, head_.pre_skip / step};
    }

    bool parse_head(std::string_view bytes) {
        const auto field = [&](std::size_t at, std::size_t size) {
            return header_number(bytes.substr(at, size), false);
        };
        if (!bytes.starts_with("OpusHead") || bytes.size() < 19 || field(8, 1) > 15) return false;
        const std::size_t channels = field(9, 1);
        head_.pre_skip = field(10, 2);
        head_.rate = opus_clock_rate;
        for (const std::uint32_t rate : {24000, 16000, 12000, 8000}) {
            if (field(12, 4) <= rate) head_.rate = rate;
        }
        head_.gain = static_cast<std::int16_t>(field(16, 2));
        const std::uint64_t family = field(18, 1);
        if (family == 0) {
            head_.stereo_streams = channels == 2 ? 1 : 0;
            head_.mapping = {0, 1};
            head_.mapping.resize(channels);
            return channels <= 2;
        }
        // Family 3 has a matrix in place of the mapping.
        if (family == 3 || bytes.size() < 21 + channels) return false;
        head_.streams = static_cast<int>(field(19, 1));
        head_.stereo_streams = static_cast<int>(field(20, 1));
        const std::vector<std::size_t> order = vorbis_channel_order(channels);
        for (std::size_t channel = 0; channel < channels; ++channel)
            head_.mapping.push_back(bytes[21 + (family == 1 ? order[channel] : channel)]);
        return true;
    }

    std::optional<std::uint32_t> frames_of(std::string_view packet) override {
        if (packet.empty()) return std::nullopt;
        // A packet that makes no sense gets one frame, and fails in its turn.
        return std::max(1, opus_packet_get_nb_samples(reinterpret_cast<const unsigned char*>(packet.data()),
                                                      packet.size(), head_.rate));
    }

    void trim(std::span<Packet> page, std::uint64_t excess, bool is_last) const override {
        for (auto packet = page.rbegin(); is_last && packet != page.rend(); ++packet)
            excess = packet->drop_back(excess);
    }

    OpusHead head_;
};

}  // namespace

std::unique_ptr<OggStream> opus_stream(ByteInput& input) {
    return std::make_unique<OpusStream>(input);
}

}  // namespace fftpipe::audio
