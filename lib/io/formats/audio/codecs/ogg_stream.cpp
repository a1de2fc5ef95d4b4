#include "io/formats/audio/codecs/ogg_stream.hpp"

#include <cstdlib>
#include <numeric>
#include <utility>

#include "io/formats/audio/decoders.hpp"

namespace fftpipe::audio {

bool OggStream::open() {
    const auto setup = read_headers(reader_);
    if (!setup) return false;
    reader_.commit();
    setup_ = *setup;
    part_.format = setup_.format;
    if (const auto granule = reader_.last_granule(); granule && *granule > 0)
        part_.frames = *granule / setup_.granules_a_frame;
    return true;
}

bool OggStream::walk(Packets& packets) {
    // Audio may start on the page of the last header.
    auto packet = reader_.next_packet();
    if (!packet) {
        if (!reader_.next_page()) return false;
        packet = reader_.next_packet();
    }
    const std::size_t first = packets.list.size();
    for (; packet; packet = reader_.next_packet()) {
        const auto frames = frames_of(*packet);
        if (!frames) continue;
        setup_.pre_skip = packets.add(*packet, *frames).drop_front(setup_.pre_skip);
        frames_ += *frames;
    }
    const auto granule = reader_.granule();
    if (granule && packets.list.size() > first)
        follow_clock(std::span(packets.list).subspan(first), *granule);
    return true;
}

void OggStream::follow_clock(std::span<Packet> page, std::uint64_t granule) {
    const std::uint64_t frames = frames_ - std::exchange(dated_frames_, frames_);
    // A clock that has gone back wraps around, and trims nothing.
    const std::uint64_t advance = (granule - std::exchange(granule_, granule)) / setup_.granules_a_frame;
    if (advance < frames && (!lag_ || reader_.is_closed())) trim(page, frames - advance, reader_.is_closed());
    if (reader_.is_closed()) return;

    // Some writers date a page wrongly by up to a packet.
    const std::int64_t least_gap = 1024 + part_.format.rate / 20;
    const auto lag = static_cast<std::int64_t>(granule / setup_.granules_a_frame - frames_);
    if (lag_ && std::abs(lag - *lag_) < least_gap) return;
    if (lag_ && lag > *lag_) page.back().gap = lag - *lag_;
    lag_ = lag;
}

std::vector<std::size_t> OggStream::vorbis_channel_order(std::size_t channels) {
    if (channels == 3) return {0, 2, 1};
    if (channels == 5) return {0, 2, 1, 3, 4};
    if (channels == 6) return {0, 2, 1, 5, 3, 4};
    if (channels == 7) return {0, 2, 1, 6, 5, 3, 4};
    if (channels == 8) return {0, 2, 1, 7, 5, 6, 3, 4};
    std::vector<std::size_t> same(channels);
    std::iota(same.begin(), same.end(), 0);
    return same;
}

std::unique_ptr<Decoder> open_ogg(const Context& context) {
    for (const auto make : {vorbis_stream, opus_stream}) {
        if (auto stream = make(context.input); stream->open())
            return decode_packets(context, std::move(stream));
    }
    return nullptr;
}

}  // namespace fftpipe::audio
