// Short ways for tests to state a problem and its data.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "fftpipe/problem.hpp"

namespace fftpipe::test {

inline FftProblem fftn(const std::vector<std::uint64_t>& lengths) {
    FftProblem problem;
    for (const std::uint64_t length : lengths) problem.axes.push_back({length, length});
    return problem;
}

inline FftProblem rfftn(const std::vector<std::uint64_t>& lengths) {
    FftProblem problem = fftn(lengths);
    problem.real_axis = lengths.size() - 1;
    problem.load.complex = false;
    return problem;
}

/// The problem that undoes a plain forward one.
inline FftProblem inverse_of(FftProblem problem) {
    problem.direction = Direction::inverse;
    problem.load.complex = true;
    if (problem.real_axis) {
        Axis& axis = problem.axes[*problem.real_axis];
        axis.input_size = axis.length / 2 + 1;
    }
    return problem;
}

inline FftProblem fft(std::uint64_t length) {
    return fftn({length});
}

inline FftProblem rfft(std::uint64_t length) {
    return rfftn({length});
}

inline FftProblem ifft(std::uint64_t length) {
    return inverse_of(fft(length));
}

inline FftProblem irfft(std::uint64_t length) {
    return inverse_of(rfft(length));
}

inline FftProblem stored_as(Scalar scalar, FftProblem problem) {
    problem.load.scalar = problem.store.scalar = scalar;
    return problem;
}

template <typename Number>
std::span<const std::byte> bytes_of(const std::vector<Number>& numbers) {
    return std::as_bytes(std::span(numbers));
}

template <typename Number>
std::vector<Number> numbers_of(std::span<const std::byte> bytes) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    std::memcpy(static_cast<void*>(numbers.data()), bytes.data(), numbers.size() * sizeof(Number));
    return numbers;
}

}  // namespace fftpipe::test
