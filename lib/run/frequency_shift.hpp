#pragma once

#include "run/task.hpp"

namespace fftpipe {

/// Multiplies sample n of each channel of a complex signal by exp(2πi · cycles · n). `scalar` is f32 or f64.
Stage shift_frequency(double cycles, std::uint32_t channels, Scalar scalar);

}  // namespace fftpipe
