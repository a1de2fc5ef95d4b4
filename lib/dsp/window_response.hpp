#pragma once

#include <complex>
#include <map>
#include <span>
#include <vector>

namespace fftpipe {

/// A window's spectrum, between the bins too. A tone exp(2 pi i f j / n) reads `at(k - f)` in bin k.
class WindowResponse {
public:
    explicit WindowResponse(std::span<const double> window);

    std::complex<double> at(double bins) const;
    /// The most that the magnitude reaches at this distance or beyond, around the circle of bins.
    double bound(double bins) const;
    /// How far a tone lies from its highest bin, given (next bin - previous bin) / highest bin.
    double offset_for(double tilt) const;
    /// The variance of a steady tone's power over the bins, in bins squared.
    double variance() const;

private:
    double length_;
    /// Near its centre the response follows the window's outline alone, so long ones are summed in blocks.
    std::size_t block_size_;
    std::vector<double> blocks_;
    std::map<double, double> bounds_;
};

}  // namespace fftpipe
