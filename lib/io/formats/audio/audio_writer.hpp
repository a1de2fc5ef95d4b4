// The containers of audio output.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "io/bytes/output_file.hpp"

namespace fftpipe {

struct AudioEncoding {
    std::uint32_t rate = 0;
    std::uint32_t channels = 1;
    int bits = 32;  ///< 16 and 24 are integers, and 32 is float
};

class AudioWriter {
public:
    virtual ~AudioWriter() = default;
    /// Whole samples of all channels, interleaved: floats for 32 bits, and else int32 with the low bits zero.
    virtual void write(std::span<const std::byte> samples) = 0;
    /// Completes the header. The file is then ready to commit.
    virtual void finish() = 0;
};

/// `length` counts samples a channel, and may be `unknown_size`. `file` must outlive the writer.
std::unique_ptr<AudioWriter> open_wav_writer(OutputFile& file, AudioEncoding encoding, std::uint64_t length);
std::unique_ptr<AudioWriter> open_flac_writer(OutputFile& file, AudioEncoding encoding);

/// The bytes before the samples of a WAV file. They are RF64's past 4 GiB, and of one size for any length.
std::string wav_header(const AudioEncoding& encoding, std::uint64_t length);

}  // namespace fftpipe
