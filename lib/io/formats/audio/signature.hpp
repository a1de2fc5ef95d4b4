// Telling audio formats by their first bytes.
#pragma once

#include <optional>
#include <string_view>

#include "io/bytes/byte_input.hpp"

namespace fftpipe::audio {

/// `headed` stands for the formats of `read_header`, `sndfile` for the others that libsndfile reads rightly,
/// and `ffmpeg` for the rest. A `broadcast` is one of those whose first packets may be partial.
enum class Container { headed, flac, ogg, mpeg, sndfile, ffmpeg, broadcast };

struct Signature {
    std::string_view name;
    Container container;
};

/// The format of the audio that starts at the input's position.
std::optional<Signature> recognise(ByteInput& input);

/// The format whose header `bytes` begin with, where that is too distinct to be samples. Else empty.
std::string_view header_name(std::string_view bytes);

/// Whether `bytes` begin with a tag. It takes 16 bytes to tell.
bool starts_with_tag(std::string_view bytes);

/// Passes over ID3v2 tags and their padding, which is all that may precede the first audio.
void skip_leading_tags(ByteInput& input);

/// Passes over tags of every kind.
void skip_tags(ByteInput& input);

}  // namespace fftpipe::audio
