#include "signal/views.hpp"

#include <algorithm>
#include <limits>

#include "core/arithmetic.hpp"
#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "io/values/reorder.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {

std::size_t numpy_axis(const SourceInfo& input, int axis) {
    const auto rank = static_cast<int>(input.array.numpy_order.size());
    if (input.kind == SourceKind::text && is_signal(input.array) && rank > 1) {
        throw UsageError(input.name +
                         spelled(": in a table each column is a signal that runs down the rows; leave "
                                 "`axis` out, or save the table as .npy"));
    }
    if (axis < -rank || axis >= rank) {
        throw UsageError(message("{}: there is no `axis` {} in {} dimension{}; use {} to {}", input.name,
                                 axis, rank, rank == 1 ? "" : "s", -rank, rank - 1));
    }
    return axis < 0 ? axis + rank : axis;
}

std::size_t default_axis(const ArrayInfo& array, Role role) {
    for (std::size_t axis = array.rank(); axis-- > 0;) {
        if (array.along(axis).role == role) return axis;
    }
    for (std::size_t axis = array.rank(); axis-- > 0;) {
        if (array.along(axis).size > 1) return axis;
    }
    return array.rank() - 1;
}

bool is_signal(const ArrayInfo& array) {
    return array.dimensions.size() == 2 && array.dimensions[0].role == Role::sample &&
           array.dimensions[1].role == Role::channel;
}

Channels::Channels(const SourceInfo& input, const std::vector<std::size_t>& taken) {
    const ArrayInfo& array = input.array;
    for (const std::size_t index : array.numpy_order) {
        if (array.dimensions[index].size == 1 || std::count(taken.begin(), taken.end(), index) > 0) continue;
        source_dimensions_.push_back(index);
        sizes_.push_back(array.dimensions[index].size);
    }
    if (product(sizes_) > std::numeric_limits<std::uint32_t>::max()) {
        throw Error(message("{}: its other axes make {} channels, which are too many; choose another `axis`",
                            input.name, product(sizes_)));
    }
}

std::uint32_t Channels::count() const {
    return static_cast<std::uint32_t>(product(sizes_));
}

void Channels::shape(ArrayInfo& output, const std::optional<Dimension>& outer,
                     const std::optional<Dimension>& inner) const {
    output.dimensions.clear();
    output.numpy_order.clear();
    if (outer) output.dimensions.push_back(*outer);
    for (const std::uint64_t size : sizes_) {
        output.numpy_order.push_back(output.dimensions.size());
        output.dimensions.push_back({Role::other, size});
    }
    if (sizes_.empty()) output.dimensions.push_back({Role::other, 1});
    output.dimensions.back().role = Role::channel;
    if (outer) output.numpy_order.push_back(0);
    if (!inner) return;
    output.numpy_order.push_back(output.dimensions.size());
    output.dimensions.push_back(*inner);
}

View view_as_signal(std::unique_ptr<Source> source, std::optional<int> axis, const Selection& selection,
                    Reporter& reporter) {
    const ArrayInfo& given = source->info().array;
    const std::size_t samples =
        given.numpy_order[axis ? numpy_axis(source->info(), *axis) : default_axis(given, Role::sample)];
    const bool ready = is_signal(given) && samples == 0;
    const std::optional<double> rate = given.rate_along(given.dimensions[samples]);
    if (samples != 0) source = with_known_length(std::move(source));
    Channels channels(source->info(), {samples});
    if (!ready) {
        source = reorder(std::move(source),
                         {{Role::sample, {samples}}, {Role::channel, channels.source_dimensions()}});
    }
    if (source->info().array.parameters) source = as_plain_signal(std::move(source), rate);
    if (selection.mono || selection.channel) channels = {};
    return {select_signal(std::move(source), selection, reporter), channels};
}

View view_as_spectra(std::unique_ptr<Source> source, std::optional<std::size_t> frame, std::size_t bin) {
    if (frame != 0) source = with_known_length(std::move(source));
    const Channels channels(source->info(), {frame.value_or(bin), bin});
    DimensionGroup frames{Role::frame};
    if (frame) frames.dimensions = {*frame};
    return {reorder(std::move(source),
                    {frames, {Role::channel, channels.source_dimensions()}, {Role::bin, {bin}}}),
            channels};
}

}  // namespace fftpipe
