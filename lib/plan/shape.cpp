#include "plan/shape.hpp"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"
#include "plan/blocks.hpp"

namespace fftpipe {

std::uint64_t input_values(const FftProblem& problem) {
    std::uint64_t values = 1;
    for (const Axis& axis : problem.axes) values *= axis.input_size;
    return values;
}

std::vector<std::uint64_t> output_shape(const FftProblem& problem) {
    if (problem.filter) return {block_hop(problem) / problem.filter->decimation};
    if (!problem.store.bands.empty()) return {problem.store.bands.size()};
    std::vector<std::uint64_t> shape;
    for (const Axis& axis : problem.axes) shape.push_back(axis.length != 0 ? axis.length : axis.input_size);
    if (problem.real_axis && problem.direction == Direction::forward) {
        shape[*problem.real_axis] = shape[*problem.real_axis] / 2 + 1;
    }
    if (problem.store.cross_spectra) shape.insert(shape.begin(), 4);
    return shape;
}

bool has_complex_output(const FftProblem& problem) {
    const bool real_signal =
        filters_reals(problem) || (problem.real_axis && problem.direction == Direction::inverse);
    return problem.store.value == Value::complex && !real_signal;
}

std::uint64_t input_bytes(const FftProblem& problem, const Rows& rows) {
    if (rows.frames == 0) return 0;
    const std::uint64_t row = input_values(problem);
    std::uint64_t last_channel = (rows.channels - 1) * rows.channel_stride;
    if (problem.store.cross_spectra)
        last_channel =
            std::max(last_channel, rows.partner_offset + (rows.channels - 1) * rows.partner_stride);
    const std::uint64_t values =
        rows.hop == 0 ? rows.frames * rows.channels * row : (rows.frames - 1) * rows.hop + last_channel + row;
    return values * size_of(problem.load.scalar) * (problem.load.complex ? 2 : 1);
}

std::uint64_t output_bytes(const FftProblem& problem, const Rows& rows) {
    if (rows.frames == 0) return 0;
    const StoreStage& store = problem.store;
    const std::uint64_t row = product(output_shape(problem));
    const std::uint64_t frames =
        store.pooling == Pooling::none ? rows.frames : ceil_div(rows.frames, rows.pool);
    const std::uint64_t values =
        store.overlap_hop == 0 ? frames * row : (frames - 1) * store.overlap_hop + row;
    return values * rows.channels * size_of(store.scalar) * (has_complex_output(problem) ? 2 : 1);
}

double norm_factor(const FftProblem& problem) {
    double points = 1;
    for (const Axis& axis : problem.axes) points *= axis.length != 0 ? static_cast<double>(axis.length) : 1;
    if (problem.norm == Norm::ortho) return 1 / std::sqrt(points);
    const Norm scaled = problem.direction == Direction::forward ? Norm::forward : Norm::backward;
    return problem.norm == scaled ? 1 / points : 1;
}

}  // namespace fftpipe
