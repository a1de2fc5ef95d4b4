// A capture of a broadcast starts anywhere, so it is known by a run of frames rather than by its first bytes.
#pragma once

#include <cstdint>
#include <optional>

#include "io/formats/audio/signature.hpp"

namespace fftpipe::audio {

/// Finds a run of MPEG-TS packets, or of MP3, AAC or AC-3 frames, near the input's position, and moves it
/// there.
std::optional<Signature> resynchronise(ByteInput& input);

/// Whether the rest of the file is MPEG-TS in which a packet is out of step. ffmpeg passes over those
/// silently.
bool loses_transport_sync(ByteInput& input);

struct AdtsFaults {
    /// The byte at which the frames break off, where more of them follow. ffmpeg passes over that silently.
    std::optional<std::uint64_t> break_at;
    bool is_cut = false;
};

/// Follows the frames of bare AAC from the input's position to the end of the file. Other formats have no
/// faults.
AdtsFaults follow_adts_frames(ByteInput& input);

}  // namespace fftpipe::audio
