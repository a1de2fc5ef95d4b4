#pragma once

#include <memory>

#include "io/bytes/output_file.hpp"
#include "io/sink.hpp"

namespace fftpipe {

/// A header line and a row a value, in the order of the flow. Numbers are the shortest that read back
/// exactly.
std::unique_ptr<Sink> open_csv_sink(OutputFile file, const ArrayInfo& array);

}  // namespace fftpipe
