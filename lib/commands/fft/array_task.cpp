#include "commands/fft/array_task.hpp"

#include <algorithm>
#include <numeric>

#include "io/values/reorder.hpp"
#include "signal/adapters.hpp"
#include "signal/frame_feeder.hpp"

namespace fftpipe {
namespace {

using Indexes = std::vector<std::size_t>;

std::size_t position_in(const Indexes& indexes, std::size_t index) {
    return std::find(indexes.begin(), indexes.end(), index) - indexes.begin();
}

/// Where the first transformed dimension comes in `order`.
std::size_t row_start_in(const Indexes& order, const Indexes& transformed) {
    return std::find_first_of(order.begin(), order.end(), transformed.begin(), transformed.end()) -
           order.begin();
}

bool has_rows(const ArrayInfo& array, const Indexes& order, const Indexes& transformed) {
    return std::any_of(order.begin(), order.begin() + row_start_in(order, transformed),
                       [&](std::size_t index) { return array.dimensions[index].size > 1; });
}

/// A Fortran-order array is the same problem with its axes reversed. It is put into NumPy's order only where
/// that lets it stream, or where the output shows the order.
Indexes working_order(const SourceInfo& input, const Indexes& transformed, const TaskSetup& setup) {
    const ArrayInfo& array = input.array;
    Indexes flow(array.dimensions.size());
    std::iota(flow.begin(), flow.end(), 0);
    const bool streams_only_so =
        has_rows(array, array.numpy_order, transformed) && !has_rows(array, flow, transformed);
    const bool order_shows = setup.options.layout == Layout::block ||
                             (input.kind == SourceKind::array && setup.format() != OutputFormat::npy);
    return streams_only_so || order_shows ? array.numpy_order : flow;
}

/// One step for each row, so that a chunk may end after any.
std::vector<DimensionGroup> groups_of(const Indexes& order, std::size_t row_start) {
    std::vector<DimensionGroup> groups;
    if (row_start > 0) groups.push_back({Role::other, {order.begin(), order.begin() + row_start}});
    for (std::size_t i = row_start; i < order.size(); ++i) groups.push_back({Role::other, {order[i]}});
    return groups;
}

/// Returns where the output's `dimensions` are among the problem's axes.
Indexes make_axes(Task& task, std::size_t row_start, const Indexes& dimensions) {
    const std::vector<Dimension>& all = task.output.dimensions;
    FftProblem& problem = task.problem;
    const bool block = problem.load.layout == Layout::block || problem.store.layout == Layout::block;
    Indexes axes(dimensions.size());
    for (std::size_t index = row_start; index < all.size(); ++index) {
        const std::size_t place = position_in(dimensions, index);
        if (place < axes.size()) axes[place] = problem.axes.size();
        if (place < axes.size() || all[index].size > 1 || block)
            problem.axes.push_back({.input_size = all[index].size});
    }
    problem.one_off = problem.axes.size() == 1 &&
                      std::all_of(all.begin(), all.begin() + row_start, [](const Dimension& rows) {
                          return rows.size == 1 || rows.role == Role::channel;
                      });
    return axes;
}

}  // namespace

ArrayTask::ArrayTask(std::unique_ptr<Source> source, const Indexes& axes, const TaskSetup& setup,
                     bool plain_rows) {
    Indexes dimensions;
    for (const std::size_t axis : axes) dimensions.push_back(source->info().array.numpy_order[axis]);
    Indexes order = working_order(source->info(), dimensions, setup);
    if (plain_rows)
        std::stable_partition(order.begin(), order.end(),
                              [&](std::size_t index) { return index != dimensions.front(); });
    const std::size_t row_start = row_start_in(order, dimensions);
    if (row_start == 0 || order.front() != 0) source = with_known_length(std::move(source));

    const ArrayInfo array = source->info().array;
    task = begin_task(reorder(std::move(source), groups_of(order, row_start)), setup);
    for (const std::size_t index : order) task.output.dimensions.push_back(array.dimensions[index]);
    for (const std::size_t index : array.numpy_order)
        task.output.numpy_order.push_back(position_in(order, index));
    for (std::size_t& index : dimensions) index = position_in(order, index);
    transformed = make_axes(task, row_start, dimensions);

    const std::uint64_t steps_per_row = row_start > 0 ? 1 : task.output.dimensions.front().size;
    task.feeder = feed_rows(*task.source, Framing{.length = steps_per_row, .remainder = Remainder::dropped},
                            1, setup.reporter);
}

}  // namespace fftpipe
