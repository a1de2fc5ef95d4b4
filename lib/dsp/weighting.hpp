// The frequency weightings of IEC 61672-1.
#pragma once

namespace fftpipe {

enum class Weighting { none, a, c };

/// What it multiplies the power at this frequency by: 1 at 1 kHz.
double weight_at(Weighting weighting, double hertz);

}  // namespace fftpipe
