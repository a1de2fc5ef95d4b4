// The header of NumPy's .npy format, versions 1 to 3: a Python dictionary of the type, the order and the
// shape.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/bytes/byte_input.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {

struct NpyHeader {
    NumberFormat format;  ///< of a real number, or of one part of a complex one
    bool complex = false;
    bool fortran_order = false;
    std::vector<std::uint64_t> shape;
    /// fftpipe wrote it, so any parameters follow the values. Saving the array again loses both.
    bool own = false;
};

/// Whether `input` starts as a .npy file does.
bool is_npy(ByteInput& input);

/// Leaves `input` at the first value. Refuses arrays that are empty, not numeric, or beyond the limits.
NpyHeader read_npy_header(ByteInput& input);

/// For little-endian floats. Its size depends on the rank alone, so it can be rewritten once the shape is
/// known.
std::string npy_header_bytes(const NpyHeader& header);

}  // namespace fftpipe
