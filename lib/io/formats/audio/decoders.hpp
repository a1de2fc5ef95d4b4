// Each of these opens the part that starts at the input's position. Null leaves it to another.
#pragma once

#include <memory>

#include "io/formats/audio/decoder.hpp"
#include "io/formats/audio/signature.hpp"
#include "io/formats/audio/virtual_file.hpp"

namespace fftpipe::audio {

/// What `read_header` knows, with the sizes of streamed and unfinished files repaired. Linear samples stream.
std::unique_ptr<Decoder> open_headed(const Context& context);

/// Native FLAC, streaming. Null if its header is not sound.
std::unique_ptr<Decoder> open_flac(const Context& context);

/// MP3 or MP2, streaming. Null if no frame starts here.
std::unique_ptr<Decoder> open_mpeg(const Context& context);

/// Vorbis or Opus, streaming. Null for other codecs, and if the headers are not sound.
std::unique_ptr<Decoder> open_ogg(const Context& context);

/// What we know better than libsndfile.
struct Corrections {
    /// Both as for `VirtualFile`.
    std::optional<std::uint64_t> end;
    Patch patch;
    std::optional<std::uint64_t> frames;
    bool is_cut = false;
    std::uint32_t rate = 0;  ///< 0 for its own
};

/// Any format through libsndfile, with seeking. A pipe is spooled first. Null if it refuses.
std::unique_ptr<Decoder> open_whole_file(const Context& context, const Corrections& corrections);

/// The rest of the input through the ffmpeg on PATH. A pipe is spooled first.
std::unique_ptr<Decoder> open_with_ffmpeg(const Context& context, const Signature& signature);

}  // namespace fftpipe::audio
