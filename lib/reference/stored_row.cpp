#include "reference/stored_row.hpp"

#include <algorithm>

#include "plan/shape.hpp"

namespace fftpipe::reference {
namespace {

std::span<const std::byte> from_value(std::span<const std::byte> input, const LoadStage& load,
                                      std::uint64_t first) {
    return input.subspan(first * size_of(load.scalar) * (load.complex ? 2 : 1));
}

}  // namespace

Complex complex_at(const Numbers& numbers, Layout layout, std::uint64_t width, std::uint64_t index) {
    if (layout == Layout::interleaved) return {numbers[2 * index], numbers[2 * index + 1]};
    const std::uint64_t real_part = 2 * index - index % width;
    return {numbers[real_part], numbers[real_part + width]};
}

StoredRow::StoredRow(const FftProblem& problem, const Rows& rows, std::span<const std::byte> input,
                     std::uint64_t frame, std::uint32_t channel)
    : problem_(problem) {
    const std::uint64_t size = input_values(problem);
    const std::uint64_t start = rows.hop == 0 ? (frame * rows.channels + channel) * size
                                              : frame * rows.hop + channel * rows.channel_stride;
    numbers_ = {from_value(input, problem.load, start), problem.load.scalar, problem.load.zero};
    if (rows.hop == 0 || problem.load.scalar != Scalar::u8) return;
    signal_begin_ = rows.signal_begin - std::min(rows.signal_begin, frame * rows.hop);
    signal_end_ = rows.signal_end - std::min(rows.signal_end, frame * rows.hop);
}

StoredRow StoredRow::partner(const FftProblem& problem, Rows rows, std::span<const std::byte> input,
                             std::uint64_t frame, std::uint32_t channel) {
    rows.channel_stride = rows.partner_stride;
    return {problem, rows, from_value(input, problem.load, rows.partner_offset), frame, channel};
}

Complex StoredRow::operator[](std::uint64_t index) const {
    if (index < signal_begin_ || index >= signal_end_) return 0;
    const LoadStage& load = problem_.load;
    return load.complex ? complex_at(numbers_, load.layout, problem_.axes.back().input_size, index)
                        : numbers_[index];
}

}  // namespace fftpipe::reference
