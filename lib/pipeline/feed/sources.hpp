// Sources that adapt another to what a transform needs.
#pragma once

#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// An f64 source, rounded to f32.
std::unique_ptr<Source> as_f32(std::unique_ptr<Source> source);

/// The source with its first dimension known, and cut to `most` steps. One of unknown length is spooled.
std::unique_ptr<Source> with_known_length(std::unique_ptr<Source> source, std::uint64_t most = unknown_size);

}  // namespace fftpipe
