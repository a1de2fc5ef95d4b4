#pragma once

#include <nanobind/nanobind.h>

#include "io/entry.hpp"

namespace fftpipe::python {

/// An argument as the library reads it. Destroying the last copy of an array's needs the GIL.
struct Input {
    std::shared_ptr<const Entry> entry;

    static Input of_path(const nanobind::bytes& path);
    /// Reads a NumPy array of numbers in place, and keeps it alive. `typestr` is its `dtype.str`. If its
    /// `base` is a `Result`, it has the parameters that the command's .npy file would.
    static Input of_array(nanobind::handle array, const std::string& typestr, nanobind::handle base,
                          const std::string& name);
};

}  // namespace fftpipe::python
