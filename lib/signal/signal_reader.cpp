#include "signal/signal_reader.hpp"

#include <algorithm>

#include "io/values/numbers.hpp"

namespace fftpipe {

std::span<const std::byte> SignalReader::read(std::size_t samples) {
    // Small enough for the values to be in the cache still when they are used.
    constexpr std::size_t largest_read_bytes = 128 << 10;
    const ArrayInfo& array = signal_->info().array;
    const std::size_t step = array.step_bytes();
    stored_.resize(std::max<std::size_t>(1, std::min(samples, largest_read_bytes / step)) * step);
    const auto values = std::span(stored_).first(signal_->read(stored_));
    if (array.type.scalar == scalar_) return values;
    converted_.resize(values.size() / size_of(array.type.scalar) * size_of(scalar_));
    convert_numbers(values, array.type.scalar, converted_.data(), scalar_);
    return converted_;
}

}  // namespace fftpipe
