#include "core/array_info.hpp"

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

}  // namespace fftpipe
