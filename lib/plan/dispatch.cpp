#include "plan/dispatch.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "plan/knob.hpp"

namespace fftpipe {
namespace {

constexpr std::uint64_t transpose_square = 32;
// Kernels count their tasks in 32 bits, and no task has less than a value.
constexpr std::uint64_t max_piece_values = std::uint64_t{1} << 31;

std::uint64_t tasks_per_row(const Launch& launch) {
    const Shape& shape = launch.shape;
    switch (launch.kernel) {
        case Kernel::columns: {
            const std::uint64_t width = launch.transposed ? shape.columns : shape.span;
            return shape.columns / width * ceil_div(width, launch.tile.lanes);
        }
        case Kernel::pointwise:
            return ceil_div(
                launch.store.untangled ? shape.points / 2 + 1 : std::min(shape.points, shape.output_size),
                shape.slice);
        case Kernel::filter_bank:
        case Kernel::pool:
            return ceil_div(shape.output_size, shape.slice);
        case Kernel::transpose:
            return ceil_div(shape.columns, transpose_square) *
                   ceil_div(shape.input_size / shape.columns, transpose_square);
        default:
            return 1;
    }
}

}  // namespace

std::uint64_t frames_per_piece(const FftGpuPlan& plan, const Rows& rows, const DeviceLimits& limits) {
    // Samples of an overlap-add need frames from both sides of any cut.
    if (plan.launches.back().kernel == Kernel::overlap_add) return rows.frames;
    const Launch& first = plan.launches.front();
    std::uint64_t frames = max_piece_values / (first.repeat * first.shape.points * rows.channels);
    const std::uint64_t scratch = (plan.scratch_bytes(0) + plan.scratch_bytes(1)) * rows.channels;
    if (scratch != 0)
        frames = std::min<std::uint64_t>(
            frames, knob("PIECE", limits.cache_bytes / 4 / 1048576.0) * 1048576 / scratch);
    const std::uint64_t unit = plan.problem.store.pooling == Pooling::none ? 1 : rows.pool;
    return std::min(rows.frames, std::max(frames / unit, std::uint64_t{1}) * unit);
}

Dispatch dispatch(const FftGpuPlan& plan, std::size_t index, const Rows& rows, std::uint64_t first_frame,
                  std::uint64_t frames) {
    const Launch& launch = plan.launches[index];
    const std::uint64_t rows_per_frame = rows.channels * launch.repeat;
    const bool framed = index == 0 && rows.hop != 0;
    const bool reduces = launch.kernel == Kernel::pool || launch.kernel == Kernel::overlap_add;
    const std::uint64_t channels = framed || reduces ? rows.channels : 1;
    const std::uint64_t step = launch.kernel == Kernel::pool ? rows.pool : 1;
    const std::uint64_t hop = plan.problem.store.overlap_hop;

    std::uint64_t tasks = ceil_div(frames, step) * rows_per_frame * tasks_per_row(launch);
    if (launch.kernel == Kernel::overlap_add) {
        tasks = rows.channels * ceil_div((frames - 1) * hop + launch.shape.input_size, launch.shape.slice);
    }
    const std::uint64_t input_step = framed ? rows.hop : rows_per_frame * launch.shape.input_size;
    const bool last = index + 1 == plan.launches.size();
    const auto count = [](std::uint64_t value) { return static_cast<arguments::count_t>(value); };
    return {
        {.tasks = count(tasks),
         .frames = count(frames),
         .channels = count(channels),
         .input_offset = count(index == 0 ? first_frame * input_step : 0),
         .frame_stride = count(framed ? rows.hop : channels * launch.shape.input_size),
         .channel_stride = count(framed ? rows.channel_stride : launch.shape.input_size),
         .output_offset = count(last ? first_frame / step * rows_per_frame * launch.shape.output_size : 0),
         .step = count(hop != 0 ? hop : step)},
        ceil_div(tasks, launch.tile.batch)};
}

}  // namespace fftpipe
