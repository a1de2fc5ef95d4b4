// The OpenCL 1.2 bindings, for this folder only.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include "device/opencl/loader.hpp"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <spdlog/fmt/fmt.h>

#include <CL/opencl.hpp>

#include "device/device.hpp"

namespace fftpipe {

/// Runs `call`, and turns a failure of OpenCL into a `DeviceFailure`.
template <typename Call>
decltype(auto) translating_errors(Call call) {
    try {
        return call();
    } catch (const cl::Error& error) {
        const cl_int code = error.err();
        const bool full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
                          code == CL_INVALID_BUFFER_SIZE;
        throw DeviceFailure(fmt::format("the OpenCL device {} ({} gave error {})",
                                        full ? "has no room for a transform this long" : "failed",
                                        error.what(), code));
    }
}

}  // namespace fftpipe
