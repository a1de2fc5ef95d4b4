#include "io/formats/audio/resynchronise.hpp"

#include <algorithm>

#include "io/bytes/fields.hpp"
#include "io/formats/audio/codecs/mpeg_frames.hpp"

namespace fftpipe::audio {
namespace {

constexpr char transport_sync = 0x47;

/// Whether `bytes` begin with four frames. `frame_bytes` gives 0 where none starts.
template <typename FrameBytes>
bool starts_run(std::string_view bytes, FrameBytes frame_bytes) {
    for (int count = 0; count < 4; ++count) {
        const std::size_t size = bytes.size() < 8 ? 0 : frame_bytes(bytes);
        if (size < 8) return false;
        bytes.remove_prefix(std::min(size, bytes.size()));
    }
    return true;
}

/// 0 if no run of them starts here. Blu-ray adds a time to each packet, and DVB a checksum.
std::size_t transport_packet_bytes(std::string_view bytes) {
    for (const std::size_t size : {188, 192, 204}) {
        // The fourth byte says that a packet has a payload or an adaptation field.
        const auto packet_bytes = [&](std::string_view packet) {
            return packet[0] == transport_sync && (packet[3] & 0x30) != 0 ? size : 0;
        };
        if (starts_run(bytes, packet_bytes)) return size;
    }
    return 0;
}

std::size_t adts_frame_bytes(std::string_view frame) {
    const std::uint64_t header = header_number(frame.substr(0, 6), true);
    const bool has_known_rate = (header >> 26 & 15) < 13;
    return (header >> 32 & 0xFFF6) == 0xFFF0 && has_known_rate ? header >> 5 & 0x1FFF : 0;
}

/// Its length takes a table to tell, so this is the distance to the next frame of the same kind.
std::size_t ac3_frame_bytes(std::string_view frame) {
    if (!frame.starts_with("\x0B\x77")) return 0;
    for (std::size_t at = 64; at + 8 <= frame.size(); at += 2) {
        if (has_at(frame, at, "\x0B\x77") && frame.substr(at + 5, 2) == frame.substr(5, 2)) return at;
    }
    return 0;
}

}  // namespace

std::optional<Signature> resynchronise(ByteInput& input) {
    constexpr std::size_t search_bytes = 2 * mpeg_search_bytes;
    // A slow pipe of something else must not keep its refusal waiting.
    Patience patience(std::chrono::milliseconds(500));
    const std::string_view bytes =
        input.await(search_bytes, patience) ? input.peek(search_bytes) : input.peek_at_least(0);
    const auto mp3 = find_mpeg_frames(bytes);
    const auto found = [&](std::size_t at, std::string_view name, Container container) {
        input.skip(at);
        return Signature{name, container};
    };
    // The frames within its packets may form a run too.
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (transport_packet_bytes(bytes.substr(at)) > 0) return found(at, "MPEG-TS", Container::broadcast);
    }
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (at == mp3) return found(at, "MP3", Container::mpeg);
        if (starts_run(bytes.substr(at), adts_frame_bytes)) return found(at, "AAC", Container::broadcast);
        if (starts_run(bytes.substr(at), ac3_frame_bytes)) return found(at, "AC-3", Container::broadcast);
    }
    return std::nullopt;
}

bool loses_transport_sync(ByteInput& input) {
    const std::uint64_t start = input.position();
    const std::size_t size = transport_packet_bytes(input.peek(1024));
    if (size == 0) return false;
    while (input.peek(1).starts_with(transport_sync)) input.skip(size);
    // A recorder may fill its file up with zeros.
    const bool is_lost = input.peek(mpeg_search_bytes).find(transport_sync) != std::string_view::npos;
    input.seek(start);
    return is_lost;
}

AdtsFaults follow_adts_frames(ByteInput& input) {
    constexpr std::size_t header_bytes = 7;
    constexpr std::size_t run_bytes = std::size_t{4} << 13;
    const auto next_frame_bytes = [&] {
        const std::string_view header = input.peek(header_bytes);
        return header.size() < header_bytes ? 0 : adts_frame_bytes(header);
    };
    AdtsFaults faults;
    if (next_frame_bytes() == 0) return faults;
    for (std::size_t size = 0; (size = next_frame_bytes()) >= header_bytes; skip_tags(input)) {
        faults.is_cut = input.skip(size) < size;
    }
    for (const std::uint64_t end = input.position(); !faults.break_at && !input.at_end(); input.skip(1)) {
        if (next_frame_bytes() > 0 && starts_run(input.peek(run_bytes), adts_frame_bytes))
            faults.break_at = end;
    }
    return faults;
}

}  // namespace fftpipe::audio
