#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "dsp/averaged_spectrum.hpp"

namespace fftpipe {

struct Tone {
    double cycles_per_sample = 0;
    double amplitude = 0;  ///< peak, in the signal's unit
    /// If not, the amplitude is the root of its mean square over time.
    bool steady = true;
};

struct Tones {
    /// Strongest first.
    std::vector<Tone> found;
    /// The highest peak that is no single tone, in cycles per sample, unless it is too weak to be missed.
    std::optional<double> unresolved;
};

/// In cycles per sample.
struct ToneSearch {
    double lowest = -1;
    double highest = 1;
    /// What to multiply the power at a frequency by.
    std::function<double(double)> weight = [](double) { return 1.0; };
};

/// Up to `count` tones, by their weighted amplitudes. A real signal's DC is none.
///
/// A peak must stand out from the noise around it and from the side lobes of stronger tones. If it has the
/// shape of the window's main lobe, fitting that gives its frequency and amplitude. If not, it may be a tone
/// that drifts or fades: then they are the centroid and the sum of its power.
Tones strongest_tones(const AveragedSpectrum& spectrum, std::size_t count, const ToneSearch& search = {});

}  // namespace fftpipe
