// How a signal is cut into Welch's segments: what psd and transfer share.
#pragma once

#include "commands/common/frames.hpp"
#include "core/arithmetic.hpp"

namespace fftpipe {

constexpr std::uint64_t default_segment = 4096;

/// The help gives the default length as `usual_length` puts it.
void describe_segments(OptionList& options, std::optional<std::uint64_t>& n,
                       std::optional<std::uint64_t>& hop, std::optional<std::string>& window, bool& detrend,
                       FrameTimes& seconds, const std::string& usual_length);

/// How the segments are chosen where the settings leave that open.
struct SegmentRule {
    std::uint64_t usual_length = default_segment;
    /// The segments that each sample lies in. SciPy has 2.
    std::uint64_t overlaps = 2;
    /// Only this much of the signal counts.
    std::uint64_t most_samples = unknown_size;

    std::uint64_t usual_hop(std::uint64_t length) const { return ceil_div(length, overlaps); }
    /// The usual hop, or less where that would leave over 5% of the signal out. It reads ahead as
    /// `segments_of` does.
    std::uint64_t covering_hop(std::unique_ptr<Source>& signal, std::uint64_t length) const;
};

struct Segments {
    Framing framing;
    /// The signal was shorter than the length that was wanted, so this length will not come again.
    bool whole_signal = false;
    /// The hop is the covering one, and so depends on the signal's length.
    bool covering = false;
};

/// It reads ahead in a `signal` of unknown length, and replaces that by one that loses nothing.
Segments segments_of(std::unique_ptr<Source>& signal, FrameSettings given, const SegmentRule& rule,
                     Reporter& reporter);

}  // namespace fftpipe
