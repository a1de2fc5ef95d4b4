#include "signal/signal_reader.hpp"

#include "io/values/numbers.hpp"

namespace fftpipe {

std::span<const std::byte> SignalReader::read(std::size_t samples) {
    const Scalar stored = signal_->info().array.type.scalar;
    return numbers_as(read_some(*signal_, stored_, samples), stored, scalar_, converted_);
}

}  // namespace fftpipe
