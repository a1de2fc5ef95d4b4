#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "fftpipe/error.hpp"
#include "pipeline/transforms/fft.hpp"

namespace fftpipe {

std::optional<int> FftOptions::single_axis() const {
    if (all_axes || axes.size() > 1 || lengths.size() > 1) {
        throw UsageError(
            "-n and the options that select part of a signal work along one --axis, with one --length");
    }
    return axes.empty() ? std::nullopt : std::optional(axes.front());
}

std::vector<std::size_t> FftOptions::axes_of(const SourceInfo& input, Role role) const {
    std::vector<std::size_t> found(all_axes ? input.array.numpy_order.size() : 0);
    std::iota(found.begin(), found.end(), 0);
    for (const int axis : axes) {
        const std::size_t index = numpy_axis(input, axis);
        if (std::count(found.begin(), found.end(), index) > 0) {
            throw UsageError(fmt::format("--axis names axis {} twice", index));
        }
        found.push_back(index);
    }
    if (found.empty()) found = {default_axis(input.array, role)};
    return found;
}

void FftOptions::check_lengths(std::size_t axis_count) const {
    if (lengths.size() <= 1 || lengths.size() == axis_count) return;
    throw UsageError(fmt::format("--length has {} values for {} transformed {}", lengths.size(), axis_count,
                                 axis_count == 1 ? "axis" : "axes"));
}

std::uint64_t FftOptions::length_of(std::size_t index, std::uint64_t natural) const {
    if (lengths.empty()) return natural;
    const std::uint64_t length = lengths[lengths.size() == 1 ? 0 : index];
    return length == next_power_of_two ? std::bit_ceil(natural) : length;
}

}  // namespace fftpipe
