// Sources that adapt another to what a transform needs.
#pragma once

#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// An f64 source, rounded to f32.
std::unique_ptr<Source> as_f32(std::unique_ptr<Source> source);

/// A signal that was cut from spectra, at its own `rate` and without their meaning.
std::unique_ptr<Source> as_plain_signal(std::unique_ptr<Source> source, std::optional<double> rate);

/// The length of the first dimension, or `most` if that is less: the same answer for a pipe as for its file.
/// Where the length is unknown it reads that far, and replaces `source` by one that loses nothing.
std::uint64_t look_ahead(std::unique_ptr<Source>& source, std::uint64_t most);

/// The source with its first dimension known, and cut to `most` steps. One of unknown length is spooled.
std::unique_ptr<Source> with_known_length(std::unique_ptr<Source> source, std::uint64_t most = unknown_size);

}  // namespace fftpipe
