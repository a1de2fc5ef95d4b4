// An array's description as JSON: the text of a .npy.json file, and the first and last part of a stream.
#pragma once

#include <string>
#include <string_view>

#include "core/array_info.hpp"

namespace fftpipe {

/// One line, with its line feed.
std::string array_to_json(const ArrayInfo& array);

/// Throws an `Error` that starts with `name` for damage, a newer version, and sizes beyond the limits.
ArrayInfo array_from_json(std::string_view text, const std::string& name);

/// What is wrong with the parameters for an array of this shape, or "" where they fit.
std::string parameter_mismatch(const ArrayInfo& array);

}  // namespace fftpipe
