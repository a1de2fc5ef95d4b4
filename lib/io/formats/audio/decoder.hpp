// An audio input is one or more parts, such as joined MP3s or the links of a chained Ogg. Each has a decoder.
#pragma once

#include <spdlog/fmt/fmt.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "fftpipe/problem.hpp"
#include "fftpipe/reporter.hpp"
#include "io/bytes/byte_input.hpp"

namespace fftpipe::audio {

struct Format {
    std::uint32_t rate = 0;
    std::uint32_t channels = 0;
    Scalar scalar = Scalar::f32;

    std::size_t frame_bytes() const { return channels * size_of(scalar); }
    bool operator==(const Format&) const = default;
};

struct Context {
    ByteInput& input;
    Reporter& reporter;
    bool f64 = false;  ///< as in `InputOptions`

    void warn(std::string_view remark) const { reporter.warning(input.name() + ": " + std::string(remark)); }
    void warn_of_early_end() const {
        if (!input.is_interrupted()) warn("the audio ends early, and was read as far as it goes");
    }
    /// Warns of a part that stops short after `frames`, if the input ends there too. Whatever follows it is
    /// judged on its own.
    void notice_cut(std::uint64_t frames) const {
        if (frames > 0 && input.at_end()) warn_of_early_end();
    }
    [[noreturn]] void fail_as_damaged(std::string_view evidence) const {
        input.fail("the audio is damaged (" + std::string(evidence) +
                   "). Get a sound copy, or convert what is left of it with ffmpeg");
    }
    /// For damage after `frames` of the part.
    [[noreturn]] void fail_as_damaged(std::uint64_t frames, const Format& format,
                                      std::string_view cause) const {
        fail_as_damaged(fmt::format("at {:.1f} s: {}", static_cast<double>(frames) / format.rate, cause));
    }
};

struct PartInfo {
    Format format;
    std::optional<std::uint64_t> frames;
    /// Whether `frames` is certain, and no part follows.
    bool exact = false;
    /// Whether the decoder makes sure that no sample is NaN or infinite.
    bool is_finite = false;
    /// The centre frequency of the radio that recorded it.
    std::optional<double> tuning;
};

class Decoder {
public:
    virtual ~Decoder() = default;
    virtual PartInfo info() const = 0;
    /// As `Source::read`. It returns 0 at a break and at the end of the part, where the input then stands.
    virtual std::size_t read(std::span<std::byte> buffer) = 0;
    /// Once `read` has returned 0: the frames that are missing at this break, or nothing at the end.
    /// `info` may give another rate from here on.
    virtual std::optional<std::uint64_t> resume() { return std::nullopt; }
    /// As `Source::skip`.
    virtual std::uint64_t skip(std::uint64_t /*frames*/) { return 0; }
};

}  // namespace fftpipe::audio
