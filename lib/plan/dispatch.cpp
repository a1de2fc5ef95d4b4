#include "plan/dispatch.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "plan/blocks.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

// Kernels count their tiles in 32 bits, and no tile has less than a value.
constexpr std::uint64_t max_values_at_once = std::uint64_t{1} << 31;

/// A kernel without a tile counts its slices, or the squares of a transpose, in their place.
std::uint64_t tiles_per_row(const Launch& launch) {
    const Shape& shape = launch.shape;
    switch (launch.kernel) {
        case Kernel::columns: {
            const std::uint64_t width = launch.transposed ? shape.columns : shape.span;
            return shape.columns / width * ceil_div(width, launch.tile.lanes);
        }
        case Kernel::folded:
            return 2;
        case Kernel::pointwise:
            return ceil_div(
                launch.store.untangled ? shape.points / 2 + 1 : std::min(shape.points, shape.output_size),
                shape.slice);
        case Kernel::bands:
        case Kernel::pool:
            return ceil_div(shape.output_size, shape.slice);
        case Kernel::cross_pool:
            return ceil_div(shape.points, shape.slice);
        case Kernel::transpose:
            return ceil_div(shape.columns, TRANSPOSE_SQUARE) *
                   ceil_div(shape.input_size / shape.columns, TRANSPOSE_SQUARE);
        default:
            return 1;
    }
}

/// Long strips waste the least on their overlaps, but there must be enough to keep the device busy.
std::uint64_t strip_length(const Launch& launch, std::uint64_t frames, std::uint64_t overlaps,
                           const DeviceLimits& limits) {
    const std::uint64_t strips = limits.compute_units * launch.tile.per_group * (limits.gpu ? 12 : 4);
    return std::max(ceil_div(frames, strips), 2 * overlaps + 1);
}

/// Far beyond any buffer, yet a kernel can still compute with it.
constexpr std::uint64_t endless = std::uint64_t{1} << 60;

parameters::count_t count(std::uint64_t value) {
    return static_cast<parameters::count_t>(std::min(value, endless));
}

/// The values of a launch's output for each of its rows.
std::uint64_t stored_values(const Launch& launch, const FftProblem& problem) {
    return launch.store.valid ? output_shape(problem).front() : launch.shape.output_size;
}

void describe_filter(RowRange& range, const Filter& filter, const FftProblem& problem) {
    range.filters *= filter.count;
    range.kept = count(output_shape(problem).front() / (filters_reals(problem) ? 2 : 1));
    range.decimation = count(filter.decimation);
}

}  // namespace

std::uint64_t frames_at_once(const FftGpuPlan& plan, const Rows& rows, const DeviceLimits& limits) {
    // Samples of an overlap-add need frames from both sides of any cut.
    if (plan.problem.store.overlap_hop != 0) return rows.frames;
    const Launch& first = plan.launches.front();
    std::uint64_t frames = max_values_at_once / (first.repeat * first.shape.points * rows.channels);
    const std::uint64_t scratch = (plan.scratch_bytes(0) + plan.scratch_bytes(1)) * rows.channels;
    // On a GPU, the pauses between short launches cost more than its cache would save.
    const std::uint64_t room = limits.gpu ? limits.memory_bytes / 16 : limits.cache_bytes / 4;
    if (scratch != 0) frames = std::min(frames, room / scratch);
    const std::uint64_t unit = plan.problem.store.pooling == Pooling::none ? 1 : rows.pool;
    return std::min(rows.frames, std::max(frames / unit, std::uint64_t{1}) * unit);
}

Dispatch dispatch(const FftGpuPlan& plan, std::size_t index, const Rows& rows, std::uint64_t first,
                  std::uint64_t frames, const DeviceLimits& limits) {
    const Launch& launch = plan.launches[index];
    const std::uint64_t rows_per_frame = rows.channels * launch.repeat;
    const bool framed = index == 0 && rows.hop != 0;
    const bool reduces = launch.pools() || launch.shape.hop != 0;
    const bool filters = launch.convolves || launch.store.valid;
    const std::uint64_t channels = framed || reduces ? rows.channels : filters ? rows_per_frame : 1;

    std::uint64_t step = launch.pools() && plan.problem.store.pooling != Pooling::none ? rows.pool : 1;
    std::uint64_t tiles = ceil_div(frames, step) * rows_per_frame * tiles_per_row(launch);
    if (launch.kernel == Kernel::overlap_add) {
        const std::uint64_t samples = (frames - 1) * launch.shape.hop + launch.shape.input_size;
        tiles = rows.channels * ceil_div(samples, launch.shape.slice);
    }
    if (launch.kernel == Kernel::synthesis) {
        const std::uint64_t overlaps = ceil_div(launch.shape.output_size, launch.shape.hop) - 1;
        step = strip_length(launch, frames * rows.channels, overlaps, limits);
        tiles = rows.channels * ceil_div(frames + overlaps, step);
    }

    const std::uint64_t input_step = framed ? rows.hop : rows_per_frame * launch.shape.input_size;
    const bool last = index + 1 == plan.launches.size();
    const std::uint64_t output_step =
        (launch.pools() ? rows.channels : rows_per_frame) * stored_values(launch, plan.problem);
    const std::uint64_t written = (last ? rows.frames : frames) * output_step * launch.store.format.bytes();
    RowRange range{.tiles = count(tiles),
                   .frames = count(frames),
                   .channels = count(channels),
                   .input_offset = count(index == 0 ? first * input_step : 0),
                   .frame_stride = count(framed ? rows.hop : channels * launch.shape.input_size),
                   .channel_stride = count(framed ? rows.channel_stride : launch.shape.input_size),
                   .output_offset = count(last ? first / step * output_step : 0),
                   .step = count(step),
                   .maximum = plan.problem.store.pooling == Pooling::max,
                   .bands = launch.shape.output_size,
                   .nontemporal = written > limits.cache_bytes / 2,
                   .signal_begin = count(framed ? rows.signal_begin : 0),
                   .signal_end = count(framed ? rows.signal_end : endless),
                   .partner_offset = count(rows.partner_offset),
                   .partner_stride = count(rows.partner_stride),
                   .filters = launch.split};
    if (plan.problem.filter) describe_filter(range, *plan.problem.filter, plan.problem);
    return {range, ceil_div(tiles, launch.tile.per_group)};
}

}  // namespace fftpipe
