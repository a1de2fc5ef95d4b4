#pragma once

#include <vector>

#include "dsp/averaged_spectrum.hpp"

namespace fftpipe {

/// A window favours the middle of a segment. This is the mean power over time of what lies in `bins`, as a
/// share of the mean that the window weighted.
double unweighted_share(const AveragedSpectrum& spectrum, BinRange bins);

/// The level over time of what lies in some bins of a segment, with the window divided out. It tells one
/// tone that drifts, whose level is steady, from several tones, which beat.
class Envelope {
public:
    Envelope(const AveragedSpectrum& spectrum, BinRange bins);

    /// The standard deviation of the amplitude over its mean.
    double variation() const;
    /// Whether the power rises and falls as a sinusoid, as that of two steady tones does.
    bool beats() const;

private:
    std::vector<double> powers_;
};

}  // namespace fftpipe
