#pragma once

#include <mutex>

#include "opencl/device_state.hpp"
#include "opencl/transform.hpp"
#include "plan/tables.hpp"

namespace fftpipe {

/// The places of a kernel's parameters, as job.cl declares them.
namespace parameter {
constexpr cl_uint input = 0;
constexpr cl_uint output = 1;
constexpr cl_uint extent = 2;
constexpr cl_uint factors = 3;
constexpr cl_uint first_table = 4;
constexpr cl_uint shape = first_table + table_slots;
}  // namespace parameter

struct Transform::State {
    FftGpuPlan plan;
    /// One for each launch, with all arguments set but the input, the output and the extent.
    std::vector<cl::Kernel> kernels;
    std::map<Table::Identity, cl::Buffer> tables;
    /// Held from setting a kernel's arguments until it is enqueued.
    std::mutex mutex;
};

}  // namespace fftpipe
