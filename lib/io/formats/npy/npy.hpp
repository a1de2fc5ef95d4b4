// NumPy's .npy files. What a complex array means follows its values as a line of JSON, which NumPy ignores.
#pragma once

#include <memory>
#include <string>

#include "io/bytes/byte_input.hpp"
#include "io/bytes/output_file.hpp"
#include "io/formats/npy/npy_header.hpp"
#include "io/sink.hpp"
#include "io/source.hpp"

namespace fftpipe {

/// The dimensions are in the file's order, with every size known, and their role is `other` unless the
/// parameters give one. Complex values are interleaved, whatever the file's layout.
/// Of `options`, it obeys `layout` and `rate`.
std::unique_ptr<Source> open_npy(ByteInput input, const std::string& path, const InputOptions& options,
                                 Reporter& reporter);

/// The shape that NumPy finds in the file of `array`.
std::vector<std::uint64_t> npy_shape(const ArrayInfo& array);

std::unique_ptr<Sink> open_npy_sink(OutputFile file, const ArrayInfo& array, Reporter& reporter);

/// NumPy has no complex f16, so the two parts become a last axis.
bool has_pair_axis(const ArrayInfo& array);

}  // namespace fftpipe
