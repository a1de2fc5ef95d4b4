#pragma once

#include <memory>

#include "io/sink.hpp"

namespace fftpipe {

/// Writes both files of the recording that `path` names. `may_replace` is as `OutputFile` takes it. Throws
/// `UsageError` for what is not a signal of f32 or f64.
std::unique_ptr<Sink> open_sigmf_sink(const std::string& path, bool may_replace, const ArrayInfo& array);

}  // namespace fftpipe
