#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/names.hpp"
#include "fftpipe/problem.hpp"

namespace fftpipe {

/// Slaney's scale is linear below 1 kHz. HTK's, 1127 ln(1 + f / 700), is Kaldi's too.
enum class MelScale { slaney, htk };

/// `slaney` gives each triangle an area of 1, and `none` a peak of 1.
enum class MelNorm { slaney, none };

constexpr Names<MelScale, 2> mel_scale_names{{{"slaney", MelScale::slaney}, {"htk", MelScale::htk}}};
constexpr Names<MelNorm, 2> mel_norm_names{{{"slaney", MelNorm::slaney}, {"none", MelNorm::none}}};

double hertz_to_mel(double hertz, MelScale scale);
double mel_to_hertz(double mel, MelScale scale);

struct MelBank {
    std::uint32_t bands = 0;
    double lowest = 0;
    /// By default, `below_nyquist` under half the rate.
    std::optional<double> highest;
    MelScale scale = MelScale::slaney;
    MelNorm norm = MelNorm::slaney;
    /// The triangles' sides are straight on the mel axis, as in Kaldi, rather than on the hertz axis.
    bool straight_in_mel = false;
    double below_nyquist = 0;

    double top(double rate) const { return highest.value_or(rate / 2 - below_nyquist); }
    bool operator==(const MelBank&) const = default;
};

/// The frequency of each band's peak.
std::vector<double> mel_centres(const MelBank& bank, double rate);

/// `librosa.filters.mel` for a real transform of `length`, without its zeros.
std::vector<Band> mel_bands(const MelBank& bank, double rate, std::uint64_t length);

}  // namespace fftpipe
