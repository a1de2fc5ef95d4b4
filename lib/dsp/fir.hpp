// Linear-phase FIR filters, designed with a Kaiser window. Frequencies are in cycles per sample.
#pragma once

#include <vector>

namespace fftpipe {

/// Its edges are the filter's -6 dB points.
struct PassBand {
    double low = 0;
    double high = 0;

    double width() const { return high - low; }
    bool operator==(const PassBand&) const = default;
};

struct FirDesign {
    /// They do not overlap. A real filter passes their mirror images too.
    std::vector<PassBand> bands;
    /// Beyond half of this from an edge, the gain is within 1e-5 of 1 or of 0.
    double transition = 0;
    bool complex = false;

    /// It is odd, so the delay is whole: (length - 1) / 2. It may be too large for an integer.
    double length() const;
    /// A complex tap is re, im.
    std::vector<double> taps() const;

    bool operator==(const FirDesign&) const = default;
};

}  // namespace fftpipe
