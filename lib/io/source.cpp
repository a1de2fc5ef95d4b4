#include "io/source.hpp"

namespace fftpipe {

std::size_t step_bytes(const ArrayInfo& array) {
    std::size_t bytes = array.type.bytes();
    for (std::size_t i = 1; i < array.dimensions.size(); ++i) bytes *= array.dimensions[i].size;
    return bytes;
}

ArrayInfo signal_array(SampleType type, std::uint64_t channels, std::optional<double> rate) {
    ArrayInfo array;
    array.type = type;
    array.dimensions = {{Role::sample, unknown_size}, {Role::channel, channels}};
    array.numpy_order = channels > 1 ? std::vector<std::size_t>{1, 0} : std::vector<std::size_t>{0};
    array.rate = rate;
    return array;
}

}  // namespace fftpipe
