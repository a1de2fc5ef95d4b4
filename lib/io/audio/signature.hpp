// Telling audio formats by their first bytes.
#pragma once

#include <optional>
#include <string_view>

#include "io/byte_input.hpp"

namespace fftpipe::audio {

/// `sndfile` stands for the other formats that libsndfile reads, and `ffmpeg` for those it does not.
enum class Container { wav, au, flac, ogg, mpeg, sndfile, ffmpeg };

struct Signature {
    std::string_view name;
    Container container;
};

/// The format of the audio that starts at the input's position.
std::optional<Signature> recognise(ByteInput& input);

/// Whether `bytes` begin with a tag. It takes 16 bytes to tell.
bool starts_with_tag(std::string_view bytes);

/// Passes over ID3v2 tags and their padding, which is all that may precede the first audio.
void skip_leading_tags(ByteInput& input);

/// Passes over tags of every kind.
void skip_tags(ByteInput& input);

}  // namespace fftpipe::audio
