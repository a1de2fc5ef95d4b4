// The overlapping blocks that an FIR filter takes.
#pragma once

#include <memory>

#include "io/source.hpp"
#include "signal/feeder.hpp"

namespace fftpipe {

/// The part of a full convolution that is wanted, in samples before any decimation.
struct Stretch {
    /// The zeros before the signal, of which the full convolution takes the taps less 1.
    std::uint64_t lead = 0;
    /// The samples that the result has beyond the signal's. It must leave at least one.
    std::int64_t surplus = 0;
    /// The result ends here at the latest, and the rest of the signal is not read.
    std::uint64_t most = unknown_size;

    /// Passes `unknown_size` through.
    std::uint64_t length(std::uint64_t samples) const;
};

struct Blocks {
    std::uint64_t size = 1;
    std::uint64_t hop = 1;
    std::uint64_t decimation = 1;
    /// Of the result. A signal of one channel feeds them all.
    std::uint32_t channels = 1;
    /// One sample of all channels in the result.
    std::size_t step_bytes = 0;
};

/// Feeds a {sample, channel} signal with zeros around it, and wants only `stretch` of the results. `source`
/// and `reporter` must outlive it.
std::unique_ptr<Feeder> feed_blocks(Source& source, const Blocks& blocks, const Stretch& stretch,
                                    Reporter& reporter);

}  // namespace fftpipe
