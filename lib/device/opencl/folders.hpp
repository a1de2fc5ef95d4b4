// Folders that hold code which we run, so that nobody else may be able to write to them.
#pragma once

#include <filesystem>

namespace fftpipe {

/// In the usual cache, or else among the temporary files. Empty if there is none.
const std::filesystem::path& cache_folder();

/// A new folder from which code may run, on a disk with room. Empty if there is none. It is removed by `exit`
/// and `quick_exit`, or after a kill by a later process.
const std::filesystem::path& process_folder();

}  // namespace fftpipe
