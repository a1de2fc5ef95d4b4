#pragma once

namespace fftpipe {

/// Sets variables that OpenCL runtimes read when they load, unless the user has set them.
/// For programs, not libraries: call it before the first thread starts.
void tune_runtime_environment();

}  // namespace fftpipe
