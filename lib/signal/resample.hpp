#pragma once

#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// As `librosa.resample` with "soxr_hq": n samples become ceil(n * ratio). `scalar` is f32 or f64.
std::unique_ptr<Source> resample(std::shared_ptr<Source> signal, double rate, Scalar scalar);

}  // namespace fftpipe
