// How a signal is cut into Welch's segments: what psd and transfer share.
#pragma once

#include "commands/common/frames.hpp"

namespace fftpipe {

constexpr std::uint64_t default_segment = 4096;

/// The help gives the default length as `usual_length` puts it.
void describe_segments(OptionList& options, std::optional<std::uint64_t>& n,
                       std::optional<std::uint64_t>& hop, std::optional<std::string>& window, bool& detrend,
                       FrameTimes& seconds, const std::string& usual_length);

struct Segments {
    Framing framing;
    /// The signal was shorter than the length that was wanted, so this length will not come again.
    bool whole_signal = false;
};

/// It reads ahead in a `signal` of unknown length, and replaces that by one that loses nothing.
Segments segments_of(std::unique_ptr<Source>& signal, FrameSettings given, std::uint64_t usual_length,
                     Reporter& reporter);

}  // namespace fftpipe
