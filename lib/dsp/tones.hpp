#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace fftpipe {

struct Tone {
    double cycles_per_sample = 0;
    double amplitude = 0;  ///< peak, in the signal's unit
};

struct AveragedSpectrum {
    /// The mean of |X|^2 over the segments, unscaled. Of a complex signal all bins, in rising frequency.
    std::span<const double> power;
    /// As long as the transform.
    std::span<const double> window;
    bool complex_signal = false;
    /// How many segments' worth of independent samples were averaged.
    double averages = 1;
};

/// Up to `count` tones other than DC, strongest first. A peak is a tone if it stands out from the noise
/// around it and from the side lobes of all stronger tones. Its frequency and amplitude come from fitting the
/// window's own main lobe, so they hold between the bins, for any window.
std::vector<Tone> strongest_tones(const AveragedSpectrum& spectrum, std::size_t count);

}  // namespace fftpipe
