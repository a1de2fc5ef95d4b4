#include "io/formats/audio/codecs/packets.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "io/formats/audio/codecs/ranges.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe::audio {
namespace {

/// What `PacketStream::walk` may need.
constexpr std::size_t walk_step_bytes = 64 << 10;
/// These bound the memory of a stream with huge packets or very many channels.
constexpr std::size_t most_packet_bytes = 4 << 20;
constexpr std::size_t most_sample_bytes = 8 << 20;

/// Returns as `Range::decode`.
std::optional<std::size_t> decode_run(PacketDecoder& decoder, const Packets& packets, std::size_t channels,
                                      std::span<float> samples) {
    std::vector<float> scratch;
    std::size_t done = 0;
    for (const Packet& packet : packets.list) {
        const std::span<float> kept = samples.subspan(done * channels, packet.kept() * channels);
        const bool is_whole = packet.kept() == packet.frames;
        if (!is_whole) scratch.resize(packet.frames * channels);
        const bool is_sound = decoder.decode(packets.bytes_of(packet), is_whole ? kept : scratch);
        if (kept.empty()) continue;
        if (!is_whole) std::copy_n(&scratch[packet.first * channels], kept.size(), kept.begin());
        if (!is_sound || find_non_finite(std::as_bytes(kept), Scalar::f32)) return done;
        done += packet.kept();
    }
    return std::nullopt;
}

/// The stream is cut into stretches, each with a fresh decoder if the codec allows. A stretch is one range as
/// a rule, and several that continue each other if the reader cannot wait for all of it.
class PacketWalk final : public RangeWalk {
public:
    PacketWalk(const Context& context, std::unique_ptr<PacketStream> stream)
        : context_(context),
          stream_(std::move(stream)),
          part_(stream_->info()),
          stretch_frames_(std::max(range_bytes / part_.format.frame_bytes(), stream_->least_range_frames())) {
        part_.is_finite = true;
    }

    PartInfo info() const override { return part_; }

    std::optional<Range> next_range(std::size_t enough, bool may_wait) override {
        enough = std::min(enough, most_sample_bytes / part_.format.frame_bytes());
        while (!is_range_full(enough)) {
            if (has_packet(may_wait && range_frames_ == 0)) {
                take_packet();
            } else if (range_frames_ > 0 && (may_wait || ended_)) {
                break;
            } else {
                return std::nullopt;
            }
        }
        return hand_out();
    }

    std::uint64_t skip(std::uint64_t frames) override {
        std::uint64_t done = 0;
        // What has been taken and not handed out is next in line.
        if (range_frames_ > 0) return 0;
        // Until a decoder can start afresh, what is skipped piles up as a run-up.
        while (done < frames && !has_piled_up() && has_packet(true) && packets_.list[taken_].gap == 0) {
            Packet& packet = packets_.list[taken_];
            done = frames - packet.drop_front(frames - done);
            if (packet.kept() > 0) break;
            take_packet();
            if (is_stretch_full()) begin_stretch();
        }
        return done;
    }

    std::unique_ptr<Decoder> finish(std::uint64_t frames, const Range* damaged) override {
        if (damaged != nullptr) context_.fail_as_damaged(frames, part_.format, "a packet cannot be decoded");
        if (failure_) std::rethrow_exception(failure_);
        if (stream_->was_cut()) context_.notice_cut(frames);
        return nullptr;
    }

private:
    /// Whether there is one to take.
    bool has_packet(bool may_wait) {
        try {
            while (taken_ == packets_.list.size() && !ended_ &&
                   (may_wait || context_.input.has_arrived(walk_step_bytes))) {
                ended_ = !stream_->walk(packets_);
            }
        } catch (const std::exception&) {
            // Kept for `finish`, since the reader may stop before it gets this far.
            failure_ = std::current_exception();
            ended_ = true;
        }
        return taken_ < packets_.list.size();
    }

    void take_packet() {
        const Packet& packet = packets_.list[taken_++];
        range_frames_ += packet.kept();
        taken_frames_ += packet.frames;
        taken_bytes_ += packet.bytes + sizeof packet;
    }

    bool is_stretch_full() const {
        return taken_frames_ >= stretch_frames_ || taken_bytes_ >= most_packet_bytes;
    }

    bool has_piled_up() const {
        return packets_.bytes.size() + taken_ * sizeof(Packet) > 3 * most_packet_bytes;
    }

    bool is_range_full(std::size_t enough) const {
        return taken_ > handed_ &&
               (is_stretch_full() || range_frames_ >= enough || packets_.list[taken_ - 1].gap > 0);
    }

    Range hand_out() {
        Range range{.frames = std::exchange(range_frames_, 0),
                    .continues = decoder_ != nullptr,
                    .gap = std::exchange(packets_.list[taken_ - 1].gap, 0)};
        if (!range.continues) decoder_ = std::make_shared<std::unique_ptr<PacketDecoder>>();
        range.decode = [this, decoder = decoder_,
                        packets = packets_.slice(handed_, taken_)](std::span<std::byte> samples) {
            if (!*decoder) *decoder = stream_->make_decoder();
            return decode_run(**decoder, packets, part_.format.channels,
                              {reinterpret_cast<float*>(samples.data()), samples.size() / sizeof(float)});
        };
        handed_ = taken_;
        if (is_stretch_full()) begin_stretch();
        return range;
    }

    /// Keeps only the packets that a decoder has yet to get.
    void begin_stretch() {
        std::size_t first = handed_;
        if (const auto run_up = stream_->run_up(packets_, taken_)) {
            decoder_.reset();
            first = taken_ - *run_up;
            const std::span<Packet> earlier = std::span(packets_.list).first(taken_);
            while (earlier.back().offset - earlier[first].offset > most_packet_bytes) ++first;
            for (Packet& packet : earlier.subspan(first)) packet.drop_front(packet.frames);
        }
        packets_.erase_before(first);
        taken_ -= first;
        handed_ = taken_frames_ = taken_bytes_ = 0;
    }

    Context context_;
    const std::unique_ptr<PacketStream> stream_;
    PartInfo part_;
    const std::size_t stretch_frames_;
    /// From this stretch's run-up on. The first `taken_` have been counted, and `handed_` of those are in
    /// ranges.
    Packets packets_;
    std::size_t taken_ = 0;
    std::size_t handed_ = 0;
    /// Both without the run-up.
    std::size_t taken_frames_ = 0;
    std::size_t taken_bytes_ = 0;
    std::size_t range_frames_ = 0;  ///< the audio that has been taken and not handed out
    /// The first range that needs it makes it, on its own thread.
    std::shared_ptr<std::unique_ptr<PacketDecoder>> decoder_;
    bool ended_ = false;
    std::exception_ptr failure_;
};

}  // namespace

std::uint64_t Packet::drop_front(std::uint64_t count) {
    const std::uint32_t dropped = std::min<std::uint64_t>(count, kept());
    first += dropped;
    return count - dropped;
}

std::uint64_t Packet::drop_back(std::uint64_t count) {
    const std::uint32_t dropped = std::min<std::uint64_t>(count, kept());
    end -= dropped;
    return count - dropped;
}

Packet& Packets::add(std::string_view packet, std::uint32_t frames) {
    list.push_back({.offset = bytes.size(), .bytes = packet.size(), .frames = frames, .end = frames});
    bytes += packet;
    return list.back();
}

void Packets::erase_before(std::size_t first) {
    if (first == 0) return;
    const std::size_t start = list[first - 1].offset + list[first - 1].bytes;
    bytes.erase(0, start);
    list.erase(list.begin(), list.begin() + first);
    for (Packet& packet : list) packet.offset -= start;
}

Packets Packets::slice(std::size_t first, std::size_t end) const {
    const std::size_t start = list[first].offset;
    Packets part{bytes.substr(start, list[end - 1].offset + list[end - 1].bytes - start),
                 {list.begin() + first, list.begin() + end}};
    for (Packet& packet : part.list) packet.offset -= start;
    return part;
}

std::unique_ptr<Decoder> decode_packets(const Context& context, std::unique_ptr<PacketStream> stream) {
    return decode_ranges(std::make_unique<PacketWalk>(context, std::move(stream)));
}

}  // namespace fftpipe::audio
