#pragma once

#include <functional>
#include <memory>

#include "core/framing.hpp"
#include "signal/feeder.hpp"

namespace fftpipe {

/// Feeds the frames of `spectra` to an overlap-add. Each chunk starts with the frames before it that reach
/// into its samples, and only the samples that are then complete are wanted of its result.
///
/// `step_bytes` is one sample of all channels in the result. `length` is told the number of frames once the
/// last has been read, and returns the signal's length.
std::unique_ptr<Feeder> feed_overlap_add(std::unique_ptr<Feeder> spectra, const Framing& framing,
                                         std::size_t step_bytes,
                                         std::function<std::uint64_t(std::uint64_t)> length);

}  // namespace fftpipe
