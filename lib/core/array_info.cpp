#include "core/array_info.hpp"

#include <algorithm>
#include <cmath>

namespace fftpipe {

std::vector<std::uint64_t> ArrayInfo::sizes() const {
    std::vector<std::uint64_t> result;
    result.reserve(dimensions.size());
    for (const Dimension& dimension : dimensions) result.push_back(dimension.size);
    return result;
}

std::vector<std::uint64_t> ArrayInfo::numpy_shape() const {
    std::vector<std::uint64_t> shape;
    shape.reserve(numpy_order.size());
    for (const std::size_t index : numpy_order) shape.push_back(dimensions[index].size);
    return shape;
}

std::uint64_t ArrayInfo::step_bytes() const {
    std::uint64_t bytes = type.bytes();
    for (std::size_t index = 1; index < dimensions.size(); ++index) bytes *= dimensions[index].size;
    return bytes;
}

std::optional<std::size_t> ArrayInfo::find(Role role) const {
    for (std::size_t index = 0; index < dimensions.size(); ++index) {
        if (dimensions[index].role == role) return index;
    }
    return std::nullopt;
}

bool ArrayInfo::in_shape(std::size_t index) const {
    return std::ranges::count(numpy_order, index) > 0;
}

void ArrayInfo::transpose() {
    const std::size_t last = rank() - 1;
    std::swap(numpy_order[last - 1], numpy_order[last]);
    if (!parameters) return;
    for (std::size_t& axis : parameters->axes)
        axis = axis == last ? last - 1 : axis == last - 1 ? last : axis;
}

void ArrayInfo::prepend(const Dimension& dimension) {
    dimensions.insert(dimensions.begin(), dimension);
    for (std::size_t& index : numpy_order) ++index;
    numpy_order.insert(numpy_order.begin(), 0);
    if (!parameters) return;
    for (std::size_t& axis : parameters->axes) ++axis;
}

Unit ArrayInfo::unit_of(const Dimension& dimension) const {
    const auto& [role, size, grid] = dimension;
    if (role == Role::bin || !grid.frequencies.empty()) return rate ? Unit::hertz : Unit::cycles_per_sample;
    // Any axis of a bare array may be its time.
    const bool time = role == Role::sample || role == Role::frame || (role != Role::band && !parameters);
    return !time || grid.step == 0 ? Unit::none : rate ? Unit::seconds : Unit::samples;
}

double ArrayInfo::position(const Dimension& dimension, std::uint64_t index) const {
    const Grid& grid = dimension.grid;
    if (!grid.frequencies.empty()) return grid.frequencies[index];
    if (grid.interval != 0) {
        // Rounded, so that three tenths read 0.3.
        const double scale = std::pow(10.0, std::max(6 - std::floor(std::log10(grid.interval)), 6.0));
        return std::round((grid.first_time + static_cast<double>(index) * grid.interval) * scale) / scale;
    }
    const auto divisions = static_cast<double>(grid.divisions);
    const double steps = (static_cast<double>(grid.first) + static_cast<double>(index) -
                          (index >= grid.wrap ? divisions : 0)) *
                         static_cast<double>(grid.step);
    if (dimension.role != Role::bin) return dimension.role == Role::band ? steps : steps / rate.value_or(1);
    return (rate ? centre_frequency : 0) + steps * rate.value_or(1) / divisions;
}

std::vector<double> ArrayInfo::positions(const Dimension& dimension) const {
    std::vector<double> all(dimension.size);
    for (std::uint64_t index = 0; index < all.size(); ++index) all[index] = position(dimension, index);
    return all;
}

std::optional<double> ArrayInfo::rate_along(const Dimension& dimension) const {
    if (!rate || unit_of(dimension) != Unit::seconds) return std::nullopt;
    if (dimension.grid.interval != 0) return 1 / dimension.grid.interval;
    return *rate / static_cast<double>(dimension.grid.step);
}

void ArrayInfo::restore_grids() {
    if (!parameters) return;
    for (std::size_t i = 0; i < parameters->axes.size(); ++i) {
        Dimension& transformed = along(parameters->axes[i]);
        if (transformed.role == Role::bin) transformed.grid = parameters->bins(i).grid;
    }
    for (Dimension& dimension : dimensions) {
        if (dimension.role == Role::frame) dimension.grid.step = parameters->frames().hop;
    }
}

void ArrayInfo::take_signal_length(const ArrayInfo& ended) {
    if (parameters && ended.parameters) parameters->signal_length = ended.parameters->signal_length;
}

}  // namespace fftpipe
