#pragma once

#include "io/formats/audio/codecs/ogg_reader.hpp"
#include "io/formats/audio/codecs/packets.hpp"

namespace fftpipe::audio {

/// What Vorbis and Opus share: packets on pages, whose clock tells of padding and of gaps.
class OggStream : public PacketStream {
public:
    explicit OggStream(ByteInput& input) : reader_(input) {}

    /// Reads the headers. If they are not this codec's, or not sound, the input stays and this is false.
    bool open();

    PartInfo info() const final { return part_; }
    bool walk(Packets& packets) final;
    bool was_cut() const final { return !reader_.is_closed(); }

protected:
    struct Setup {
        Format format;
        std::uint32_t granules_a_frame = 1;
        std::uint64_t pre_skip = 0;  ///< the frames of padding at the start
    };

    virtual std::optional<Setup> read_headers(OggReader& reader) = 0;
    /// The frames that the next packet decodes to, or nothing for a packet that is to be passed over.
    virtual std::optional<std::uint32_t> frames_of(std::string_view packet) = 0;
    /// For the first or last page, whose packets have `excess` frames more than the clock has advanced.
    virtual void trim(std::span<Packet> page, std::uint64_t excess, bool is_last) const = 0;

    /// For each channel in WAV's order, its place in that of Vorbis.
    static std::vector<std::size_t> vorbis_channel_order(std::size_t channels);

private:
    void follow_clock(std::span<Packet> page, std::uint64_t granule);

    OggReader reader_;
    Setup setup_;
    PartInfo part_;
    std::uint64_t frames_ = 0;  ///< of all packets so far
    /// Both at the last page that had a clock.
    std::uint64_t dated_frames_ = 0;
    std::uint64_t granule_ = 0;
    /// How far the clock is ahead of the frames, gaps included.
    std::optional<std::int64_t> lag_;
};

std::unique_ptr<OggStream> vorbis_stream(ByteInput& input);
std::unique_ptr<OggStream> opus_stream(ByteInput& input);

}  // namespace fftpipe::audio
