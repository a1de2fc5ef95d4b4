// Two signals side by side, for their cross spectra.
#pragma once

#include <memory>

#include "io/source.hpp"
#include "signal/feeder.hpp"

namespace fftpipe {

/// The channels of `first` and then those of `second`, as one signal of `scalar` that is complex if either
/// is. It has the name, rate and length of `second`, to which `first` is cut or padded with zeros. A
/// difference of over `tolerance` samples gets a note.
std::unique_ptr<Source> side_by_side(std::unique_ptr<Source> first, std::unique_ptr<Source> second,
                                     Scalar scalar, std::uint64_t tolerance, Reporter& reporter);

/// Makes partners of the channels that `planes` feeds: the `leading` ones and the others. Those counts are
/// equal, or one is 1.
std::unique_ptr<Feeder> feed_pairs(std::unique_ptr<Feeder> planes, std::uint32_t leading);

}  // namespace fftpipe
