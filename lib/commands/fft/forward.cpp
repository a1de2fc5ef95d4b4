#include "pipeline/transforms/fft.hpp"

#include <spdlog/fmt/fmt.h>

#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"
#include "pipeline/feed/frame_feeder.hpp"
#include "pipeline/feed/sources.hpp"
#include "pipeline/transforms/array_task.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

bool selects_part(const Selection& selection) {
    return selection.start > 0 || selection.duration || selection.channel || selection.mono || selection.rate;
}

/// An array of (samples, channels) gets tiny transforms, as in NumPy, which is seldom what was meant.
void note_short_rows(const SourceInfo& input, Reporter& reporter) {
    const std::vector<std::uint64_t> shape = input.array.numpy_shape();
    const std::size_t axis = default_axis(input.array, Role::sample);
    const std::uint64_t rows = product(shape) / shape[axis];
    if (shape[axis] > 8 || rows < 32 * shape[axis]) return;
    reporter.note(
        fmt::format("{}: taking it as {} rows of {} points; if the signal runs along another axis, "
                    "name that with --axis",
                    input.name, rows, shape[axis]));
}

/// `transformed` indexes the problem's axes, and `numpy_axes` the same axes in the result.
void finish_forward(Task& task, const FftOptions& fft, const std::vector<std::size_t>& transformed,
                    const std::vector<std::size_t>& numpy_axes, Reporter& reporter) {
    FftProblem& problem = task.problem;
    problem.norm = fft.norm.value_or(Norm::backward);
    problem.shift = fft.shift;
    if (fft.real) problem.real_axis = transformed.back();
    TransformParameters parameters{.axes = numpy_axes,
                                   .real = fft.real,
                                   .complex_signal = problem.load.complex,
                                   .shift = fft.shift,
                                   .norm = problem.norm};
    for (std::size_t i = 0; i < transformed.size(); ++i) {
        Axis& axis = problem.axes[transformed[i]];
        axis.length = fft.length_of(i, axis.input_size);
        parameters.lengths.push_back(axis.length);
        parameters.input_sizes.push_back(axis.input_size);
    }
    const std::vector<std::uint64_t> shape = output_shape(problem);
    for (std::size_t i = 0; i < transformed.size(); ++i) {
        task.output.dimensions[task.output.numpy_order[numpy_axes[i]]] = {Role::bin, shape[transformed[i]]};
    }
    task.output.parameters = parameters;
    check_floor(fft.floor, fft.value.decibels);
    choose_value(task, fft.value, fft.floor.value_or(0));
    end_task(task, reporter);
}

Task array_fft_task(std::unique_ptr<Source> source, const FftOptions& fft, const JobOptions& options,
                    Reporter& reporter) {
    const std::vector<std::size_t> axes = fft.axes_of(source->info(), Role::sample);
    fft.check_lengths(axes.size());
    const SourceInfo given = source->info();
    ArrayTask array(std::move(source), axes, options, reporter);
    if (given.array.parameters) {
        ArrayInfo& output = array.task.output;
        output.rate =
            axes.size() == 1 ? rate_along(given, given.array.numpy_order[axes.front()]) : std::nullopt;
        output.centre_frequency = 0;
        for (Dimension& dimension : output.dimensions) dimension.role = Role::other;
    }
    finish_forward(array.task, fft, array.transformed, axes, reporter);
    return std::move(array.task);
}

/// Frames of `-n` samples, or the whole signal as one.
Task signal_fft_task(View signal, const FftOptions& fft, const JobOptions& options, Reporter& reporter) {
    const bool block = signal.info().array.type.complex && signal.info().array.layout == Layout::block;
    if (block && (signal.info().kind != SourceKind::raw || selects_part(options.selection))) {
        throw UsageError(signal.info().name +
                         ": block layout splits whole rows, so they cannot be cut anew; "
                         "give interleaved input, or leave out the options that cut it");
    }
    if (!fft.frame) {
        const bool crops = !block && !fft.lengths.empty() && fft.lengths.front() != next_power_of_two;
        signal.source =
            with_known_length(std::move(signal.source), crops ? fft.lengths.front() : unknown_size);
    }
    Task task = begin_task(std::move(signal.source), options, reporter);
    const ArrayInfo& input = task.source->info().array;
    const std::uint64_t samples = input.dimensions.front().size;
    const auto cut = FrameCut::consecutive(fft.frame.value_or(samples),
                                           block ? Remainder::unexpected : Remainder::zero_padded);
    task.feeder = block ? feed_rows(*task.source, cut, signal.channels.count(), reporter)
                        : feed_signal(*task.source, cut, reporter);
    if (input.rate) task.frame_seconds = static_cast<double>(cut.size) / *input.rate;
    task.problem.axes = {{.input_size = cut.size}};
    task.problem.one_off = !fft.frame;

    std::optional<Dimension> frames;
    if (fft.frame) frames = {Role::frame, cut.frames_of(samples)};
    signal.channels.shape(task.output, frames, Dimension{});
    finish_forward(task, fft, {0}, {task.output.numpy_order.size() - 1}, reporter);
    if (fft.frame) record_signal_length(task);
    return task;
}

}  // namespace

Task fft_task(std::unique_ptr<Source> source, const FftOptions& fft, const JobOptions& options,
              Reporter& reporter) {
    const SourceInfo& input = source->info();
    if (fft.real && input.array.type.complex) {
        throw UsageError(input.name + ": --real needs a real signal, and this is complex");
    }
    if (input.kind == SourceKind::array && !fft.names_axes()) note_short_rows(input, reporter);
    const bool along_samples =
        is_signal(input.array) &&
        fft.axes_of(input, Role::sample) == std::vector{default_axis(input.array, Role::sample)};
    if (!fft.frame && !selects_part(options.selection) && (!along_samples || fft.all_axes)) {
        return array_fft_task(std::move(source), fft, options, reporter);
    }
    return signal_fft_task(view_as_signal(std::move(source), fft.single_axis(), options.selection, reporter),
                           fft, options, reporter);
}

}  // namespace fftpipe
