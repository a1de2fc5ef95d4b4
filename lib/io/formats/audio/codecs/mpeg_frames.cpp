#include "io/formats/audio/codecs/mpeg_frames.hpp"

#include <array>

#include "io/bytes/fields.hpp"

namespace fftpipe::audio {
namespace {

bool starts_mpeg_run(std::string_view bytes) {
    constexpr int frames_in_a_run = 3;
    const auto first = parse_mpeg_header(bytes);
    if (!first) return false;
    for (int count = 0; count < frames_in_a_run; ++count) {
        const auto frame = parse_mpeg_header(bytes);
        if (!frame || !frame->matches(*first) || frame->bytes > bytes.size()) return false;
        bytes.remove_prefix(frame->bytes);
        if (bytes.empty() && count > 0) break;
    }
    return true;
}

}  // namespace

std::optional<MpegFrame> parse_mpeg_header(std::string_view bytes) {
    static constexpr std::array<std::array<int, 15>, 3> kilobits{{
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},       // MPEG-2 and 2.5
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},   // MPEG-1 Layer III
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},  // MPEG-1 Layer II
    }};
    static constexpr std::array<int, 3> rates{44100, 48000, 32000};
    if (bytes.size() < 4) return std::nullopt;
    const auto header = static_cast<std::uint32_t>(header_number(bytes.substr(0, 4), true));
    const std::uint32_t version = header >> 19 & 3;
    const std::uint32_t layer = 4 - (header >> 17 & 3);
    const std::uint32_t bit_rate = header >> 12 & 15;
    const std::uint32_t rate = header >> 10 & 3;
    if (header >> 21 != 0x7FF || version == 1 || (layer != 2 && layer != 3) || bit_rate % 15 == 0 ||
        rate == 3) {
        return std::nullopt;
    }
    const bool mpeg1 = version == 3;
    const bool mono = (header >> 6 & 3) == 3;
    const int hertz = rates[rate] / (mpeg1 ? 1 : version == 2 ? 2 : 4);
    MpegFrame frame;
    frame.samples = mpeg1 || layer == 2 ? 1152 : 576;
    frame.bytes = frame.samples * 125 * kilobits[mpeg1 ? 4 - layer : 0][bit_rate] / hertz + (header >> 9 & 1);
    frame.rate = hertz;
    frame.channels = mono ? 1 : 2;
    frame.layer = layer;
    frame.side_bytes = 4 + (mpeg1 ? (mono ? 17 : 32) : (mono ? 9 : 17));
    return frame;
}

std::optional<std::size_t> find_mpeg_frames(std::string_view bytes) {
    for (std::size_t at = bytes.find('\xFF'); at != std::string_view::npos; at = bytes.find('\xFF', at + 1)) {
        if (starts_mpeg_run(bytes.substr(at))) return at;
    }
    return std::nullopt;
}

}  // namespace fftpipe::audio
