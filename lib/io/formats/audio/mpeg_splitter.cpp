#include <array>

#include "io/formats/audio/splitter.hpp"

namespace fftpipe::audio {
namespace {

struct MpegFrame {
    std::size_t bytes = 0;
    std::uint32_t samples = 0;
    /// The header's bits that stay the same throughout a file: version, layer, rate and mono.
    std::uint32_t format = 0;
    /// Where an encoder's Xing header would be: after the side information.
    std::size_t xing_offset = 0;
};

/// Layer I is left out: nobody uses it, and quiet raw samples look like it.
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
    frame.format = (header & 0x1E0C00) | (mono ? 1 : 0);
    frame.xing_offset = 4 + (mpeg1 ? (mono ? 17 : 32) : (mono ? 9 : 17));
    return frame;
}

/// The number of frames that follow, if `bytes` is a Xing frame: 0 where it does not say.
std::optional<std::uint64_t> xing_count(std::string_view bytes, const MpegFrame& frame) {
    if (bytes.size() < frame.xing_offset + 12) return std::nullopt;
    const std::string_view xing = bytes.substr(frame.xing_offset, 12);
    if (!xing.starts_with("Xing") && !xing.starts_with("Info")) return std::nullopt;
    return (xing[7] & 1) != 0 ? header_number(xing.substr(8), true) : 0;
}

bool starts_mpeg_run(std::string_view bytes) {
    constexpr int frames_in_a_run = 3;
    const auto first = parse_mpeg_header(bytes);
    if (!first) return false;
    for (int count = 0; count < frames_in_a_run; ++count) {
        const auto frame = parse_mpeg_header(bytes);
        if (!frame || frame->format != first->format || frame->bytes > bytes.size()) return false;
        bytes.remove_prefix(frame->bytes);
        if (bytes.empty() && count > 0) break;
    }
    return true;
}

class MpegSplitter final : public Splitter {
public:
    std::size_t next_piece(ByteInput& input, std::size_t offset) override {
        if (declared_frames_ > 0 && frames_ > declared_frames_) return 0;
        const auto frame = parse_mpeg_header(input.peek_from(offset, 4));
        if (!frame || (frames_ > 0 && frame->format != first_.format)) return 0;
        const std::string_view bytes = input.peek_from(offset, frame->bytes);
        const auto count = xing_count(bytes, *frame);
        if (frames_ == 0) {
            first_ = *frame;
            declared_frames_ = count.value_or(0);
        } else if (count) {
            return 0;
        }
        if (bytes.size() < frame->bytes) {
            fragment_bytes_ = bytes.size();
            return 0;
        }
        ++frames_;
        return bytes.size();
    }

    bool was_cut() const override { return fragment_bytes_ > 0 || frames_ < declared_frames_; }
    std::size_t fragment_bytes() const override { return fragment_bytes_; }

    std::optional<std::uint64_t> estimate_frames(ByteInput& input, std::uint32_t /*rate*/) const override {
        if (!input.remaining()) return std::nullopt;
        return *input.remaining() / first_.bytes * first_.samples;
    }

private:
    MpegFrame first_;
    std::uint64_t frames_ = 0;
    std::uint64_t declared_frames_ = 0;
    std::size_t fragment_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Splitter> mpeg_splitter() {
    return std::make_unique<MpegSplitter>();
}

std::optional<std::size_t> find_mpeg_frames(std::string_view bytes) {
    for (std::size_t at = bytes.find('\xFF'); at != std::string_view::npos; at = bytes.find('\xFF', at + 1)) {
        if (starts_mpeg_run(bytes.substr(at))) return at;
    }
    return std::nullopt;
}

}  // namespace fftpipe::audio
