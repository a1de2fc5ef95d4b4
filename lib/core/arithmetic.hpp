#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace fftpipe {

constexpr std::uint64_t ceil_div(std::uint64_t value, std::uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
    return ceil_div(value, multiple) * multiple;
}

template <typename Number>
std::uint64_t product(const std::vector<Number>& factors) {
    return std::accumulate(factors.begin(), factors.end(), std::uint64_t{1}, std::multiplies<>());
}

}  // namespace fftpipe
