#pragma once

#include "run/job.hpp"

namespace fftpipe {

/// The start of a task that transforms some axes of an array. The axes that flow before the first of them
/// count rows, which stream; all the others make up a row.
struct ArrayTask {
    /// `axes` index the source's `numpy_order`. With `plain_rows`, the one axis is moved to the end, so that
    /// the problem has no other.
    ArrayTask(std::unique_ptr<Source> source, const std::vector<std::size_t>& axes, const TaskSetup& setup,
              bool plain_rows = false);

    /// Its problem has each axis's `input_size`, and its output still has the input's shape.
    Task task;
    /// Where each of `axes` is among the problem's.
    std::vector<std::size_t> transformed;
};

}  // namespace fftpipe
