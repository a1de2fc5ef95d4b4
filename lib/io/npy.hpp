// NumPy's .npy files, and the X.npy.json beside them that says what a complex array means.
#pragma once

#include <memory>
#include <string>

#include "io/byte_input.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"
#include "io/sink.hpp"
#include "io/source.hpp"

namespace fftpipe {

inline std::string parameter_file_of(const std::string& array_path) {
    return array_path + ".json";
}

/// The dimensions are in the file's order, with every size known, and their role is `other` unless the
/// parameter file of `path` gives one. Complex values are interleaved, whatever the file's layout.
/// Of `options`, it obeys `layout`, `rate` and `f64`.
std::unique_ptr<Source> open_npy(ByteInput input, const std::string& path, const InputOptions& options,
                                 Reporter& reporter);

/// The shape that NumPy finds in the file of `array`.
std::vector<std::uint64_t> npy_shape(const ArrayInfo& array);

std::unique_ptr<Sink> open_npy_sink(OutputFile file, const ArrayInfo& array);

}  // namespace fftpipe
