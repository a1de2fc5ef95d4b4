// The stream from one fftpipe to the next: a signature, the array's description as a line of JSON, the
// values, an end mark, and the description again with the final sizes.
//
// The end mark is a NaN in every precision, and values are finite. So they need no framing: they pass with no
// copy and no delay, and the bytes do not depend on the size of the chunks.
#pragma once

#include <memory>

#include "io/bytes/byte_input.hpp"
#include "io/bytes/output_file.hpp"
#include "io/sink.hpp"
#include "io/source.hpp"

namespace fftpipe {

/// Whether `input` starts as a stream does.
bool is_stream(ByteInput& input);

/// `rate` serves a stream that states none.
std::unique_ptr<Source> open_stream(ByteInput input, std::optional<double> rate = std::nullopt);

std::unique_ptr<Sink> open_stream_sink(OutputFile file, const ArrayInfo& array);

}  // namespace fftpipe
