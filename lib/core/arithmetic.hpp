#pragma once

#include <algorithm>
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

/// The value that `share` of `values` stay under: of an even count, the upper median for 0.5. `values` may
/// not be empty.
template <typename Number>
Number quantile(std::vector<Number> values, double share) {
    const auto below = static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    const auto wanted = values.begin() + std::min(below, std::ssize(values) - 1);
    std::ranges::nth_element(values, wanted);
    return *wanted;
}

}  // namespace fftpipe
