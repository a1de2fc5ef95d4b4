// What the built-in programs are compiled for. The build and the device must plan within the same limits.
#pragma once

#include <array>
#include <string_view>

#include "plan/device_limits.hpp"

namespace fftpipe {

struct InstructionSet {
    std::string_view name;
    std::uint32_t vector_bytes;
    std::string_view clang_options;
    /// Processors that have nothing wider are too rare to be worth more than the general programs.
    bool only_general;
    bool (*available)();

    constexpr DeviceLimits limits() const {
        return {.gpu = false, .vector_bytes = vector_bytes, .group_size = 1, .local_bytes = 1 << 20};
    }
};

/// The narrowest first. A processor that has one has those before it.
inline constexpr std::array instruction_sets {
#if defined(__x86_64__)
    InstructionSet{"sse2", 16, "-march=x86-64", true, [] { return true; }},
        InstructionSet{"avx2", 32, "-march=x86-64 -mtune=skylake -mavx2 -mfma", false,
                       [] { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }},
        InstructionSet{"avx512", 64,
                       "-march=x86-64 -mtune=skylake-avx512 -mfma -mavx512vl -mavx512bw -mavx512dq "
                       "-mprefer-vector-width=512",
                       false, [] {
                           return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                                  __builtin_cpu_supports("avx512dq");
                       }},
#elif defined(__aarch64__)
    InstructionSet{"neon", 16, "", false, [] { return true; }},
#else
    InstructionSet{"portable", 16, "", true, [] { return true; }},
#endif
};

}  // namespace fftpipe
