#pragma once

#include <cstdint>

namespace fftpipe {

/// All that the planner knows of a device. The defaults describe a small GPU.
struct DeviceLimits {
    bool gpu = true;
    bool f64 = true;
    std::uint32_t compute_units = 8;
    std::uint32_t vector_bytes = 32;  ///< of a CPU's SIMD registers
    std::uint32_t group_size = 256;
    std::uint64_t local_bytes = 32 << 10;
    std::uint64_t cache_bytes = 2 << 20;
    std::uint64_t buffer_bytes = std::uint64_t{1} << 30;  ///< the largest single allocation
    std::uint64_t memory_bytes = std::uint64_t{4} << 30;
    /// Plan for general programs, which have no synthesis, and no more lanes than the registers.
    bool general_programs = false;
};

}  // namespace fftpipe
