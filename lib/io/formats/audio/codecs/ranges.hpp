// Decoding on all cores. A cheap serial walk of a stream's framing cuts it into ranges, idle cores decode
// them ahead of their need, and the reader takes the samples in order.
#pragma once

#include <functional>
#include <limits>

#include "io/formats/audio/decoder.hpp"

namespace fftpipe::audio {

/// The samples of a usual range. They take some milliseconds to decode, and with a packet more they still fit
/// in a huge page.
constexpr std::size_t range_bytes = (2 << 20) - (64 << 10);

struct Range {
    std::size_t frames = 0;
    /// Fills the samples, on any thread. If it meets damage, it returns the frames that are sound.
    std::function<std::optional<std::size_t>(std::span<std::byte> samples)> decode;
    /// Whether the range before this one must be decoded first.
    bool continues = false;
    /// The frames that are missing after it.
    std::uint64_t gap = 0;
    /// Where it starts in the input, if the walk may have to go back there.
    std::uint64_t position = 0;
};

class RangeWalk {
public:
    static constexpr std::size_t whole_range = std::numeric_limits<std::size_t>::max();

    virtual ~RangeWalk() = default;
    virtual PartInfo info() const = 0;
    /// The range may end early once it has `enough` frames, or where a live input has no more for now.
    /// Nothing at the end, nor where it would have to wait and may not.
    virtual std::optional<Range> next_range(std::size_t enough, bool may_wait) = 0;
    /// As `Decoder::skip`, from the end of the last range. It stops before a gap.
    virtual std::uint64_t skip(std::uint64_t frames) = 0;
    /// Called when the reader, after `frames`, has reached the end of the ranges or damage in one. It warns,
    /// throws, or returns a decoder for the rest of the part.
    virtual std::unique_ptr<Decoder> finish(std::uint64_t frames, const Range* damaged) = 0;
};

std::unique_ptr<Decoder> decode_ranges(std::unique_ptr<RangeWalk> walk);

}  // namespace fftpipe::audio
