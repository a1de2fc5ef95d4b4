// Numbers that lie one after the other in a file: the body of raw, WAV and .npy input.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "io/bytes/byte_input.hpp"
#include "io/source.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {

/// Reads the numbers at `offset` of a file into `buffer` and converts them, on all cores. Returns the bytes
/// filled: fewer only at the end. Threads may call it at once.
std::size_t read_numbers_at(const ByteInput& input, std::uint64_t offset, const NumberFormat& format,
                            std::span<std::byte> buffer, Scalar scalar);

/// Reads whole steps of `step` output bytes from `input`, as `ByteInput::read_steps` does, and converts them.
/// Numbers that need no conversion go straight into `buffer`.
std::size_t read_numbers(ByteInput& input, const NumberFormat& format, std::span<std::byte> buffer,
                         Scalar scalar, std::size_t step);

/// Bytes that are not numbers, by the step that they precede.
using Interruptions = std::map<std::uint64_t, std::uint64_t>;

/// The source of `info.array`, stored as `format` from the position of `input` on. It stops after the first
/// dimension's size, if that is known, and warns of an input that ends before that or within a step.
std::unique_ptr<Source> open_packed(ByteInput input, SourceInfo info, const NumberFormat& format,
                                    Reporter& reporter, Interruptions interruptions = {});

}  // namespace fftpipe
