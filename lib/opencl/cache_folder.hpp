#pragma once

#include <filesystem>

namespace fftpipe {

/// A writable folder of this user's for compiled kernels: in the usual cache, or else among the temporary
/// files. Empty if there is none.
const std::filesystem::path& cache_folder();

}  // namespace fftpipe
