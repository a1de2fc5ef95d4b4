#include "io/source.hpp"

namespace fftpipe {

ArrayInfo signal_array(SampleType type, std::uint64_t channels, std::optional<double> rate) {
    ArrayInfo array;
    array.type = type;
    array.dimensions = {{Role::sample, unknown_size}, {Role::channel, channels}};
    array.numpy_order = channels > 1 ? std::vector<std::size_t>{1, 0} : std::vector<std::size_t>{0};
    array.rate = rate;
    return array;
}

}  // namespace fftpipe
