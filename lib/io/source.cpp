#include "io/source.hpp"

#include <algorithm>

#include "core/thread_pool.hpp"

namespace fftpipe {

std::span<std::byte> at_most(std::span<std::byte> buffer, std::uint64_t steps, std::size_t step_bytes) {
    return buffer.first(std::min<std::uint64_t>(buffer.size() / step_bytes, steps) * step_bytes);
}

std::span<const std::byte> read_some(Source& source, Scratch& memory, std::uint64_t steps) {
    const ArrayInfo& array = source.info().array;
    const std::size_t step = array.step_bytes();
    const std::span<std::byte> buffer =
        memory.take(step * std::max<std::uint64_t>(
                               std::min({steps, array.dimensions.front().size, items_at_once(step)}), 1));
    return buffer.first(source.read(buffer));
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
