#pragma once

#include <memory>
#include <optional>

#include "io/audio/signature.hpp"
#include "io/source.hpp"

namespace fftpipe::audio {

/// Finds MP3 frames near the input's position, as in a capture that starts within one, and moves it there.
std::optional<Signature> resynchronise(ByteInput& input);

/// The input stands at audio that has `signature`.
std::unique_ptr<Source> open_audio(ByteInput input, const Signature& signature, bool f64, Reporter& reporter);

}  // namespace fftpipe::audio
