#pragma once

#include <memory>
#include <string_view>

#include "io/bytes/byte_input.hpp"
#include "io/source.hpp"

namespace fftpipe::text {

/// Whether `bytes` are free of control characters. Any 8-bit encoding passes.
bool looks_like_text(std::string_view bytes);

/// Columns of numbers, as f64. It streams, unless it must see every row for the rate or the shape.
std::unique_ptr<Source> open_text(ByteInput input, const InputOptions& options, Reporter& reporter);

}  // namespace fftpipe::text
