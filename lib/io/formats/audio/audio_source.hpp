#pragma once

#include <memory>

#include "io/formats/audio/signature.hpp"
#include "io/source.hpp"

namespace fftpipe::audio {

/// The input stands at audio that has `signature`.
std::unique_ptr<Source> open_audio(ByteInput input, const Signature& signature, bool f64, Reporter& reporter);

}  // namespace fftpipe::audio
