// The OpenCL 1.2 bindings, for this folder only.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

namespace fftpipe {

[[noreturn]] void throw_translated(const cl::Error& error);

/// Runs `call`, and turns a failure of OpenCL into an `Error` that a user can read.
template <typename Call>
decltype(auto) translating_errors(Call call) {
    try {
        return call();
    } catch (const cl::Error& error) {
        throw_translated(error);
    }
}

}  // namespace fftpipe
