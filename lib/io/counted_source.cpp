#include "io/counted_source.hpp"

#include <stdexcept>

#include "core/interrupt.hpp"
#include "fftpipe/error.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {

std::size_t CountedSource::read(std::span<std::byte> buffer) {
    if (ended_) return 0;
    poll_interrupt();
    const std::size_t step = info_.array.step_bytes();
    if (buffer.size() < step) throw std::logic_error("a source was read into less than one step");
    const std::size_t bytes = produce(buffer.first(buffer.size() - buffer.size() % step));
    steps_done_ += bytes / step;
    if (bytes == 0) {
        if (steps_done_ == 0) throw Error(info_.name + ": there are no samples in it");
        ended_ = true;
        info_.array.dimensions.front().size = steps_done_;
    }
    return bytes;
}

std::uint64_t CountedSource::skip(std::uint64_t steps) {
    const std::uint64_t skipped = pass_over(steps);
    steps_done_ += skipped;
    return skipped;
}

void CountedSource::require_finite(std::span<const std::byte> values) const {
    const ArrayInfo& array = info_.array;
    const auto index = find_non_finite(values, array.type.scalar);
    if (!index) return;
    const std::uint64_t byte = steps_done_ * array.step_bytes() + *index * size_of(array.type.scalar);
    const std::string place = array.dimensions.front().role == Role::sample
                                  ? "sample " + std::to_string(byte / array.step_bytes())
                                  : "value " + std::to_string(byte / array.type.bytes());
    const char* cure = info_.kind == SourceKind::raw ? "Check that the type is the right one"
                                                     : "Remove or replace such values";
    throw Error(info_.name + ": " + place + " (from 0) is NaN or infinite. " + cure);
}

}  // namespace fftpipe
