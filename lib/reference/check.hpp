// Compares a computed result with the definition of its problem.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "fftpipe/problem.hpp"

namespace fftpipe::reference {

/// How much of a result to check. The first and last rows, and a row's ends and middle, always are.
struct Sampling {
    /// Multiply-adds to spend, at some 300 million a second.
    std::uint64_t terms = std::uint64_t{1} << 25;
    /// Values to check however long the rows are. The estimate's own scatter is 1 / sqrt(2 * values).
    std::uint64_t least_values = 24;
    std::uint64_t seed = 0;
};

struct Discrepancy {
    /// The L2 norm of the difference over that of the exact values. Infinite if a value is not finite.
    /// Logarithms and phases are compared through the bins that they stand for.
    double relative_error = 0;

    /// The value that is furthest off.
    struct {
        std::uint64_t frame = 0;
        std::uint32_t channel = 0;
        std::uint64_t position = 0;
        double exact[2] = {};
        double found[2] = {};
    } worst;
};

Discrepancy compare(const FftProblem& problem, const Rows& rows, std::span<const std::byte> input,
                    std::span<const std::byte> output, const Sampling& sampling = {});

/// The relative error that the engine promises for a problem.
double accuracy_bound(const FftProblem& problem);

}  // namespace fftpipe::reference
