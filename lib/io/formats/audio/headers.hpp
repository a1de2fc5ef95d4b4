// The formats that are a header and then samples: WAV, RIFX, RF64, BW64, Wave64, AIFF, CAF, AU and SPHERE.
#pragma once

#include <cstdint>
#include <optional>

#include "io/formats/audio/chunks.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe::audio {

/// WAV's names for them. Other formats leave all that is not linear as `other`.
enum class Encoding { other = 0, integers = 1, floats = 3, gsm = 0x31, mp3 = 0x55 };

struct Header {
    Extent extent;
    std::uint64_t rate = 0;
    std::uint64_t channels = 0;
    Encoding encoding = Encoding::other;
    /// The bits of a sample that hold its value.
    std::uint64_t bits = 0;
    /// The bytes of a frame, or of a block where the samples are compressed. 0 where it does not say.
    std::uint64_t block_bytes = 0;
    /// Set where the samples are linear, and fill the bytes that the header gives them.
    std::optional<NumberFormat> numbers;
    /// Where the size of the samples stands, counted from the header's start. 0 for nowhere.
    std::size_t size_offset = 0;
    /// What that size counts besides them.
    std::uint64_t size_surplus = 0;
    /// Set where an SDR program has left its auxi chunk: the radio's centre frequency.
    std::optional<double> tuning;
};

/// Only peeks, so that another decoder can still have the header.
Header read_header(const Context& context);

}  // namespace fftpipe::audio
