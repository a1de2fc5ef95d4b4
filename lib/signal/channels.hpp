// One channel out of a {sample, channel} signal.
#pragma once

#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// `channel` counts from 0.
std::unique_ptr<Source> pick_channel(std::shared_ptr<Source> signal, std::size_t channel);

/// As `scalar`, which is f32 or f64. It warns of channels that cancel. `reporter` must outlive it.
std::unique_ptr<Source> mean_of_channels(std::shared_ptr<Source> signal, Scalar scalar, Reporter& reporter);

}  // namespace fftpipe
