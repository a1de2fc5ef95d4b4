// The baseband of a narrow view, in which a short transform resolves what would take a very long one.
#pragma once

#include "commands/common/frames.hpp"

namespace fftpipe {

struct Zoom {
    /// The view, in hertz.
    double low = 0;
    double high = 0;
    /// About how much to lower the rate.
    double decimation = 1;
    /// A shorter signal is decimated less.
    std::uint64_t least_samples = 1024;
    /// For a real signal, whose negative frequencies are lost: 2 keeps amplitudes, and sqrt(2) powers.
    double real_gain = 2;
};

/// Replaces a signal by a complex one that holds the view at a lower rate, and returns by what factor. With
/// 1, it is the same signal. One that has no rate counts as 1 Hz.
std::uint64_t zoom_in(View& signal, const Zoom& zoom, TaskSetup setup);

}  // namespace fftpipe
