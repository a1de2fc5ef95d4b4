// Averages as SciPy's values, or as the levels of bands.
#pragma once

#include "commands/psd/welch.hpp"

namespace fftpipe {

/// Scales, weights and calibrates powers. With a table of tones, the values are amplitudes in decibels.
class LevelScale {
public:
    /// Decibels are floored at the smallest normal number of `precision`.
    LevelScale(const Welch& welch, Scalar precision);

    double value(double power, std::size_t bin) const;

private:
    std::vector<double> factors_;
    bool decibels_;
    double least_;
};

std::string level_heading(const Welch& welch);

/// Passes on the values of the bins of `output`, which start at `first_bin`.
std::unique_ptr<Readout> write_levels(std::unique_ptr<Sink> next, const Welch& welch, const ArrayInfo& output,
                                      std::uint64_t first_bin);

}  // namespace fftpipe
