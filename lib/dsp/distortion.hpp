// A test tone, its harmonics and the noise around them.
#pragma once

#include <variant>
#include <vector>

#include "dsp/averaged_spectrum.hpp"
#include "dsp/tones.hpp"

namespace fftpipe {

/// Its side lobes lie 180 dB down, beyond `distortion_lobe` bins.
inline constexpr const char* distortion_window = "blackmanharris7";
constexpr int distortion_lobe = 7;

/// The powers are shares of the tone's.
struct Distortion {
    Tone tone;
    /// From the second on, as far as the tenth or the end of the band.
    std::vector<double> harmonic_frequencies;
    double harmonics = 0;
    double noise = 0;
    /// The strongest other line, a harmonic or not.
    double spur = 0;
    /// Most of the noise lies close to the tone, as where that starts, stops or jumps.
    bool unsteady = false;
};

enum class ToneFault { absent, too_low, too_high };

/// For the strongest tone of a real signal under `distortion_window`, from the mean power alone. All but the
/// tone itself is weighted.
std::variant<Distortion, ToneFault> distortion_of(const AveragedSpectrum& spectrum, const ToneSearch& search);

}  // namespace fftpipe
