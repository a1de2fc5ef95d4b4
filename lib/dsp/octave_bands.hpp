// The base-10 octave and third-octave bands of IEC 61260-1.
#pragma once

#include <algorithm>
#include <vector>

#include "fftpipe/problem.hpp"

namespace fftpipe {

/// In hertz.
struct OctaveBand {
    double low = 0;
    double middle = 0;
    double high = 0;

    /// The widest bin with which it meets the standard's class 1 under a Hann window: the first bound keeps
    /// its top flat, and the second keeps out the leakage of tones near 0 Hz.
    double widest_bin() const { return std::min((high - low) / 4.5, low / 11); }
};

/// The bands of `thirds` thirds of an octave whose middles, exact or nominal, lie from `lowest` to `highest`,
/// and which end by `nyquist`. `lowest` is above 0.
std::vector<OctaveBand> octave_bands(int thirds, double lowest, double highest, double nyquist);

/// The share of each bin that lies in the band. Those of adjacent bands add up to 1.
Band bins_of(const OctaveBand& band, double bin_width);

}  // namespace fftpipe
