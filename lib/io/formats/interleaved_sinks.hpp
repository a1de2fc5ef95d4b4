// Raw numbers and audio: the formats in which a signal goes sample by sample, with its channels interleaved.
#pragma once

#include <memory>

#include "io/bytes/output_file.hpp"
#include "io/destination.hpp"

namespace fftpipe {

std::unique_ptr<Sink> open_raw_sink(OutputFile file, const ArrayInfo& array);
/// NumPy's axes in the order that it writes them, slowest first.
std::vector<std::uint64_t> raw_shape(const ArrayInfo& array);

/// `format` is `wav` or `flac`. Throws `UsageError` for what is not a real signal with a rate.
std::unique_ptr<Sink> open_audio_sink(OutputFile file, OutputFormat format, std::optional<int> bits,
                                      const ArrayInfo& array, Reporter& reporter);

}  // namespace fftpipe
