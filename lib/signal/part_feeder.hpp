// A signal as consecutive parts, each of which is framed as if it were all of the signal.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "core/framing.hpp"
#include "fftpipe/reporter.hpp"
#include "io/source.hpp"
#include "signal/feeder.hpp"

namespace fftpipe {

/// Part k has the samples that a selection of `seconds` from `start` + k `seconds` takes. So the parts keep
/// time even where `seconds` is no whole number of samples.
struct Parts {
    /// From the signal's first sample: what rounding to that left of a selection's start.
    double start = 0;
    double seconds = 1;
    double rate = 1;

    std::uint64_t samples() const;
    std::uint64_t first_sample(std::uint64_t part) const;
};

struct PartFrames {
    std::uint64_t count = 0;
    std::uint64_t hop = 1;
};

/// Tells the thread that writes where the parts end. A part is entered before its last chunk is launched,
/// but for a last part that is short, which may be entered only when the input has ended.
class PartLog {
public:
    void push(PartFrames part);
    /// The oldest part, if `pools` pools of `pool` frames hold all of it.
    std::optional<PartFrames> pop_if_within(std::uint64_t pools, std::uint64_t pool);

private:
    std::mutex mutex_;
    std::deque<PartFrames> parts_;
};

/// May read ahead in a part, and replace it by a source that loses nothing.
using HopChoice = std::function<std::uint64_t(std::unique_ptr<Source>& part)>;

/// As `feed_signal`, for a `framing` with no padding. No chunk spans two parts, and none waits for a sample
/// of the next. A last part that is shorter than a frame is left out. `hop_of` gives at most `framing.hop`.
std::unique_ptr<Feeder> feed_parts(Source& source, const Parts& parts, const Framing& framing,
                                   HopChoice hop_of, std::shared_ptr<PartLog> log, Reporter& reporter);

}  // namespace fftpipe
