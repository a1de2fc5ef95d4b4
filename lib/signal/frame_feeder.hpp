#pragma once

#include <memory>

#include "core/framing.hpp"
#include "fftpipe/reporter.hpp"
#include "io/source.hpp"
#include "signal/feeder.hpp"

namespace fftpipe {

/// Frames of a {sample, channel} signal. Each channel's samples lie together, and the frames overlap there as
/// they do in the signal. One channel is read straight into the buffer. `source` and `reporter` must outlive
/// it. At any pace, each chunk but the last has a multiple of `pool` frames.
std::unique_ptr<Feeder> feed_signal(Source& source, const Framing& framing, Reporter& reporter,
                                    std::uint64_t pool = 1);

/// Consecutive frames as they flow, each of which holds `rows_per_frame` whole rows.
std::unique_ptr<Feeder> feed_rows(Source& source, const Framing& framing, std::uint32_t rows_per_frame,
                                  Reporter& reporter);

}  // namespace fftpipe
