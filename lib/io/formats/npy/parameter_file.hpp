// X.npy.json: what a complex array means, for when another program has saved X.npy again.
// An array with an empty path, such as an archive's member, has none.
#pragma once

#include <optional>
#include <string>

#include "core/array_info.hpp"
#include "fftpipe/reporter.hpp"

namespace fftpipe {

/// The path of the file that would describe the array at `array_path`: beside that name or beside the file
/// that it leads to, whichever is newer. "-" is standard input.
std::string parameter_file_of(const std::string& array_path);

/// Makes the files beside a new array say `json`, or removes them if that is empty. Without `create`, only
/// those that exist are replaced. Another program's file of that name is left alone.
void update_parameter_files(const std::string& array_path, const std::string& json, bool create,
                            Reporter& reporter);

/// Nothing if there is no such file.
std::optional<ArrayInfo> read_parameter_file(const std::string& path);

}  // namespace fftpipe
