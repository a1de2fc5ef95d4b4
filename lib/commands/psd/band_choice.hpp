// Which octave bands a signal has, and the segments that resolve them.
#pragma once

#include "commands/psd/welch.hpp"

namespace fftpipe {

inline constexpr Names<int, 2> thirds_in_band{{{"octave", 3}, {"third", 1}}};

class BandChoice {
public:
    /// The bands that `psd` asks for. `signal` has a rate. Throws `UsageError` if there are none.
    BandChoice(const PsdSettings& psd, const SourceInfo& signal);

    /// The segment that the lowest band needs, rounded up to a length that is quick.
    std::uint64_t usual_length() const;
    /// Those that segments under `window` resolve. Others are left out with a note, unless `fmin` asked for
    /// them or they are all: then it throws.
    std::vector<OctaveBand> resolved_by(std::span<const double> window, Reporter& reporter) const;

private:
    const PsdSettings& psd_;
    std::string name_;
    double rate_;
    std::vector<OctaveBand> bands_;
};

/// The filter bank with which the device sums the weighted one-sided powers of each of `welch.bands`.
std::vector<Band> band_sums(const Welch& welch);

}  // namespace fftpipe
