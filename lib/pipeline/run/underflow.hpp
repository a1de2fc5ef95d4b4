// A result that f16 rounds to nothing but zeros is told from silence by its input.
#pragma once

#include "pipeline/run/task.hpp"

namespace fftpipe {

/// The same source, which remembers whether it has given anything but zeros.
std::unique_ptr<Source> watch_for_signal(std::unique_ptr<Source> source);

/// Throws at the end if all f16 values were zero, although `watched`, from `watch_for_signal`, was not.
Stage refuse_underflow(const Source& watched);

}  // namespace fftpipe
