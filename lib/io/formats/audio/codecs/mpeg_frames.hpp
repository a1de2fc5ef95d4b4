// The framing of MP3 and MP2.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace fftpipe::audio {

struct MpegFrame {
    std::size_t bytes = 0;
    std::uint32_t samples = 0;  ///< of each channel
    std::uint32_t rate = 0;
    std::uint32_t channels = 0;
    std::uint32_t layer = 0;
    /// The header and Layer III's side information. An encoder's Xing header would come next.
    std::size_t side_bytes = 0;

    /// Whether the two agree in what stays the same throughout a file.
    bool matches(const MpegFrame& other) const {
        return rate == other.rate && channels == other.channels && layer == other.layer;
    }
};

/// Layer I is left out: nobody uses it, and quiet raw samples look like it.
std::optional<MpegFrame> parse_mpeg_header(std::string_view bytes);

/// Enough to hold a part of a frame and a run of whole ones.
constexpr std::size_t mpeg_search_bytes = 8192;

/// Where the first run of MPEG Layer II or III frames starts in `bytes`.
std::optional<std::size_t> find_mpeg_frames(std::string_view bytes);

}  // namespace fftpipe::audio
