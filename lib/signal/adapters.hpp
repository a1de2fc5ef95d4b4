// Sources that adapt another to what a transform needs.
#pragma once

#include <memory>

#include "io/source.hpp"

namespace fftpipe {

/// The source's values as `scalar`, rounded to nearest.
std::unique_ptr<Source> converted(std::shared_ptr<Source> source, Scalar scalar);

/// As f64 if it is that or `f64` is set, and else as f32.
std::unique_ptr<Source> as_floats(std::unique_ptr<Source> source, bool f64);

/// Whether it gives 8-bit samples as they are stored, as `InputOptions::keep_bytes` allows.
inline bool gives_bytes(const Source& source) {
    return size_of(source.info().array.type.scalar) == 1;
}

/// A signal that was cut from spectra, at its own `rate` and without their meaning.
std::unique_ptr<Source> as_plain_signal(std::unique_ptr<Source> source, std::optional<double> rate);

/// The length of the first dimension, or `most` if that is less: the same answer for a pipe as for its file.
/// Where the length is unknown it reads that far, and replaces `source` by one that loses nothing.
std::uint64_t look_ahead(std::unique_ptr<Source>& source, std::uint64_t most);

/// Up to `most` steps, from step `first` on. Nothing after them is read.
std::unique_ptr<Source> steps_of(std::unique_ptr<Source> source, std::uint64_t first, std::uint64_t most);

/// The source with its first dimension known, and cut to `most` steps. One of unknown length is spooled.
std::unique_ptr<Source> with_known_length(std::unique_ptr<Source> source, std::uint64_t most = unknown_size);

}  // namespace fftpipe
