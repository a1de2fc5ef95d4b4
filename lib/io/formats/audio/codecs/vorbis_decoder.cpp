// Vorbis through libvorbis.
#include <vorbis/codec.h>

#include <array>
#include <functional>
#include <new>
#include <utility>

#include "io/formats/audio/codecs/interleave.hpp"
#include "io/formats/audio/codecs/ogg_stream.hpp"

namespace fftpipe::audio {
namespace {

/// With no granule position, so that libvorbis trims nothing. It only reads the bytes.
ogg_packet as_ogg_packet(std::string_view bytes) {
    return {.packet = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())),
            .bytes = static_cast<long>(bytes.size()),
            .granulepos = -1};
}

class VorbisDecoder final : public PacketDecoder {
public:
    VorbisDecoder(vorbis_info& info, std::vector<std::size_t> order) : order_(std::move(order)) {
        if (vorbis_synthesis_init(&state_, &info) != 0) throw std::bad_alloc();
        vorbis_block_init(&state_, &block_);
    }
    VorbisDecoder(const VorbisDecoder&) = delete;
    VorbisDecoder& operator=(const VorbisDecoder&) = delete;
    ~VorbisDecoder() override {
        vorbis_block_clear(&block_);
        vorbis_dsp_clear(&state_);
    }

    bool decode(std::string_view bytes, std::span<float> samples) override {
        ogg_packet packet = as_ogg_packet(bytes);
        if (vorbis_synthesis(&block_, &packet) != 0 || vorbis_synthesis_blockin(&state_, &block_) != 0)
            return false;
        float** planes = nullptr;
        const int frames = vorbis_synthesis_pcmout(&state_, &planes);
        const bool fits = frames * order_.size() == samples.size();
        if (fits && frames > 0) {
            std::array<const float*, 255> ordered;
            for (std::size_t channel = 0; channel < order_.size(); ++channel)
                ordered[channel] = planes[order_[channel]];
            interleave_planes<float>(std::span<const float* const>(ordered).first(order_.size()), frames,
                                     samples.data(), std::identity());
        }
        vorbis_synthesis_read(&state_, frames);
        return fits;
    }

private:
    const std::vector<std::size_t> order_;
    vorbis_dsp_state state_{};
    vorbis_block block_{};
};

class VorbisStream final : public OggStream {
public:
    explicit VorbisStream(ByteInput& input) : OggStream(input) { vorbis_info_init(&info_); }
    ~VorbisStream() override { vorbis_info_clear(&info_); }

    /// A packet overlaps only the one before it.
    std::optional<std::size_t> run_up(const Packets& /*packets*/, std::size_t /*end*/) const override {
        return 1;
    }

    std::unique_ptr<PacketDecoder> make_decoder() const override {
        return std::make_unique<VorbisDecoder>(info_, vorbis_channel_order(info_.channels));
    }

private:
    std::optional<Setup> read_headers(OggReader& reader) override {
        vorbis_comment comments{};
        const std::unique_ptr<vorbis_comment, void (*)(vorbis_comment*)> owner(&comments,
                                                                               vorbis_comment_clear);
        for (const char type : {'\1', '\3', '\5'}) {
            const std::string_view bytes = reader.next_header();
            ogg_packet packet = as_ogg_packet(bytes);
            packet.b_o_s = 1;
            if (!bytes.starts_with(type) || vorbis_synthesis_headerin(&info_, &comments, &packet) != 0)
                return std::nullopt;
        }
        // The first decoder checks the codebooks and expands them in `info_`. Later ones only read that.
        vorbis_dsp_state first{};
        if (vorbis_synthesis_init(&first, &info_) != 0) return std::nullopt;
        vorbis_dsp_clear(&first);
        return Setup{{static_cast<std::uint32_t>(info_.rate), static_cast<std::uint32_t>(info_.channels)}};
    }

    /// From the middle of the last block to the middle of this one.
    std::optional<std::uint32_t> frames_of(std::string_view bytes) override {
        ogg_packet packet = as_ogg_packet(bytes);
        const long block = vorbis_packet_blocksize(&info_, &packet);
        if (block <= 0) return std::nullopt;
        const long last = std::exchange(last_block_, block);
        return last == 0 ? 0 : (last + block) / 4;
    }

    /// As libvorbis would, this takes from the page's last packet alone.
    void trim(std::span<Packet> page, std::uint64_t excess, bool is_last) const override {
        is_last ? page.back().drop_back(excess) : page.back().drop_front(excess);
    }

    mutable vorbis_info info_{};
    long last_block_ = 0;
};

}  // namespace

std::unique_ptr<OggStream> vorbis_stream(ByteInput& input) {
    return std::make_unique<VorbisStream>(input);
}

}  // namespace fftpipe::audio
