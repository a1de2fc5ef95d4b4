#pragma once

#include <vector>

#include "dsp/averaged_spectrum.hpp"

namespace fftpipe {

struct Peak {
    std::int64_t bin = 0;
    /// The median power of the bins around it.
    double noise = 0;
};

/// How many bins a tone at `bin` may wander and still have one frequency: 0.5% of it. A complex signal's
/// centre is arbitrary, so there it is at least 0.01% of the rate.
double allowed_drift(const AveragedSpectrum& spectrum, std::int64_t bin);

/// The power that noise with this median exceeds in about one spectrum of a thousand.
double noise_ceiling(const AveragedSpectrum& spectrum, double median);

/// Whether `bin` is above that ceiling for the bins just outside its `own` too, as the side lobe of a pulse
/// and a ripple on a narrow band of noise are not.
bool is_isolated(const AveragedSpectrum& spectrum, std::int64_t bin, BinRange own);

/// The local maxima above that ceiling and above rounding errors, highest first.
std::vector<Peak> significant_peaks(const AveragedSpectrum& spectrum);

}  // namespace fftpipe
