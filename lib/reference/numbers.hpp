// Buffers of any scalar type, as the checks read and make them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fftpipe/problem.hpp"

namespace fftpipe::reference {

/// A view of stored numbers by their values.
struct Numbers {
    std::span<const std::byte> bytes;
    Scalar scalar = Scalar::f32;
    double zero = 128;  ///< as in `LoadStage`

    std::uint64_t size() const { return bytes.size() / size_of(scalar); }
    double operator[](std::uint64_t index) const;
};

/// Element `index` of the SplitMix64 sequence that starts from `seed`.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
    std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// White noise within ±1 for all that `rows` reads. A longer buffer begins with the same numbers.
std::vector<std::byte> random_input(const FftProblem& problem, const Rows& rows, std::uint64_t seed);

}  // namespace fftpipe::reference
