#include "io/csv_axes.hpp"

#include <algorithm>

namespace fftpipe {
namespace {

CsvAxis counting_axis(std::size_t dimension, std::string heading, std::uint64_t first = 0) {
    return {dimension, std::move(heading),
            [first](std::uint64_t index) { return static_cast<double>(first + index); }};
}

const char* frequency_heading(const ArrayInfo& array) {
    return array.rate ? "frequency_hz" : "frequency_cycles_per_sample";
}

CsvAxis time_axis(const ArrayInfo& array, std::size_t dimension) {
    if (!array.rate) return counting_axis(dimension, "sample");
    return {dimension, "time_s",
            [rate = *array.rate](std::uint64_t index) { return static_cast<double>(index) / rate; }};
}

/// NumPy's `fftfreq` or `rfftfreq`, shifted as the bins are.
CsvAxis frequency_axis(const ArrayInfo& array, std::size_t dimension, std::size_t numpy_axis) {
    std::uint64_t length = array.dimensions[dimension].size;
    bool one_sided = false;
    bool shifted = false;
    if (const auto& parameters = array.parameters) {
        const std::vector<std::size_t>& axes = parameters->axes;
        const std::size_t found = std::find(axes.begin(), axes.end(), numpy_axis) - axes.begin();
        const std::size_t which = std::min(found, axes.size() - 1);
        length = parameters->lengths[which];
        one_sided = parameters->real && which + 1 == axes.size();
        shifted = parameters->shift && !one_sided;
    }
    const double rate = array.rate.value_or(1);
    const double centre = array.rate ? array.centre_frequency : 0;
    return {dimension, frequency_heading(array), [=](std::uint64_t index) {
                const bool negative = !one_sided && !shifted && index >= (length + 1) / 2;
                const std::uint64_t zero = shifted ? length / 2 : negative ? length : 0;
                const double bin = static_cast<double>(index) - static_cast<double>(zero);
                return centre + bin * rate / static_cast<double>(length);
            }};
}

CsvAxis band_axis(const ArrayInfo& array, std::size_t dimension) {
    if (array.band_frequencies.empty()) return counting_axis(dimension, "coefficient");
    return {dimension, frequency_heading(array),
            [centres = array.band_frequencies](std::uint64_t index) { return centres[index]; }};
}

CsvAxis axis_for(const ArrayInfo& array, std::size_t numpy_axis) {
    const std::size_t dimension = array.numpy_order[numpy_axis];
    switch (array.dimensions[dimension].role) {
        case Role::frame:
            return counting_axis(dimension, "frame");
        case Role::sample:
            return time_axis(array, dimension);
        case Role::bin:
            return frequency_axis(array, dimension, numpy_axis);
        case Role::band:
            return band_axis(array, dimension);
        default:
            return counting_axis(dimension, "channel", 1);
    }
}

int column_rank(Role role) {
    return role == Role::channel || role == Role::other ? 0 : role == Role::frame ? 1 : 2;
}

}  // namespace

std::vector<CsvAxis> csv_axes(const ArrayInfo& array) {
    std::vector<CsvAxis> axes;
    std::vector<std::size_t> numpy_axes;
    for (const int rank : {0, 1, 2}) {
        for (std::size_t axis = 0; axis < array.numpy_order.size(); ++axis) {
            const Dimension& dimension = array.dimensions[array.numpy_order[axis]];
            if (column_rank(dimension.role) != rank || (rank == 0 && dimension.size == 1)) continue;
            axes.push_back(axis_for(array, axis));
            numpy_axes.push_back(axis);
        }
    }
    // Axes of the same kind are told apart by their number in NumPy.
    std::vector<std::string> headings(axes.size());
    std::transform(axes.begin(), axes.end(), headings.begin(),
                   [](const CsvAxis& axis) { return axis.heading; });
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (std::count(headings.begin(), headings.end(), headings[i]) > 1)
            axes[i].heading += '_' + std::to_string(numpy_axes[i]);
    }
    return axes;
}

}  // namespace fftpipe
