// Lossy codecs, whose framing tells each packet's size and frames. A packet's samples depend on a few packets
// before it, so a range starts with a fresh decoder and a run-up, whose samples are dropped. Where ranges
// start depends on the stream alone. So a file, a pipe and a seek give the same samples on any number of
// cores.
#pragma once

#include <string>
#include <vector>

#include "io/formats/audio/decoder.hpp"

namespace fftpipe::audio {

struct Packet {
    std::size_t offset = 0;  ///< in `Packets::bytes`
    std::size_t bytes = 0;
    std::uint32_t frames = 0;
    /// Of those frames, the ones from `first` up to `end` are audio. An encoder pads both ends of a stream.
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::uint64_t gap = 0;  ///< the frames that are missing after it

    std::uint32_t kept() const { return end - first; }
    /// Each drops up to `count` frames, and returns how many remain to be dropped.
    std::uint64_t drop_front(std::uint64_t count);
    std::uint64_t drop_back(std::uint64_t count);
};

struct Packets {
    std::string bytes;
    std::vector<Packet> list;

    Packet& add(std::string_view packet, std::uint32_t frames);
    std::string_view bytes_of(const Packet& packet) const {
        return std::string_view(bytes).substr(packet.offset, packet.bytes);
    }
    void erase_before(std::size_t first);
    Packets slice(std::size_t first, std::size_t end) const;
};

class PacketDecoder {
public:
    virtual ~PacketDecoder() = default;
    /// Whether `packet` decodes to just so many samples. One in a run-up need not.
    virtual bool decode(std::string_view packet, std::span<float> samples) = 0;
};

class PacketStream {
public:
    virtual ~PacketStream() = default;
    virtual PartInfo info() const = 0;
    /// Adds the packets in the next 64 KiB of input or less, which may be none. False at the end of the part.
    virtual bool walk(Packets& packets) = 0;
    /// Once the part has ended: whether more of it was due.
    virtual bool was_cut() const = 0;
    /// How many packets before `end` a fresh decoder needs, to get the next one right. Nothing if
    /// only the decoder that has had them all can.
    virtual std::optional<std::size_t> run_up(const Packets& packets, std::size_t end) const = 0;
    /// For a codec whose run-up is long: the frames of a range that repays it.
    virtual std::size_t least_range_frames() const { return 0; }
    /// May be called on any thread.
    virtual std::unique_ptr<PacketDecoder> make_decoder() const = 0;
};

std::unique_ptr<Decoder> decode_packets(const Context& context, std::unique_ptr<PacketStream> stream);

}  // namespace fftpipe::audio
