// Puts one task in front of another.
#pragma once

#include "run/job.hpp"

namespace fftpipe {

/// The output of `task` as a source, which runs the task as it is read. It keeps the name, the headings and
/// the origin of the task's own source.
std::unique_ptr<Source> as_source(Task task, const TaskSetup& setup);

}  // namespace fftpipe
