#include "commands/fft/fft.hpp"

#include "commands/common/frames.hpp"
#include "commands/common/levels.hpp"
#include "commands/fft/array_task.hpp"
#include "core/arithmetic.hpp"
#include "core/setting.hpp"
#include "core/spellings.hpp"
#include "dsp/window.hpp"
#include "fftpipe/error.hpp"
#include "signal/adapters.hpp"
#include "signal/frame_feeder.hpp"

namespace fftpipe {
namespace {

/// An array of (samples, channels) gets tiny transforms, as in NumPy, which is seldom what was meant.
void note_short_rows(const SourceInfo& input, Reporter& reporter) {
    const std::vector<std::uint64_t> shape = input.array.numpy_shape();
    const std::size_t axis = default_axis(input.array, Role::sample);
    const std::uint64_t rows = product(shape) / shape[axis];
    if (shape[axis] > 8 || rows < 32 * shape[axis]) return;
    reporter.note(
        message("{}: taking it as {} rows of {} points; if the signal runs along another axis, "
                "name that with `axis`",
                input.name, rows, shape[axis]));
}

/// It spans the samples that are transformed: not the padding, nor what is cropped.
void add_window(FftProblem& problem, const std::string& name, const std::string& input_name) {
    const Axis& axis = problem.axes.front();
    const std::uint64_t samples = std::min(axis.input_size, axis.length);
    if (problem.axes.size() > 1 || samples > limits::frame_length) {
        throw UsageError(message(
            "{}: `window` is for rows of up to {} samples that lie one after the other. Here, use `n`, "
            "or write a .npy file",
            input_name, limits::frame_length));
    }
    problem.window = make_window(name, samples);
    problem.window.resize(axis.input_size);
}

/// `transformed` indexes the problem's axes, and `numpy_axes` the same axes in the result.
void finish_forward(Task& task, const FftSettings& fft, const std::vector<std::size_t>& transformed,
                    const std::vector<std::size_t>& numpy_axes, const TaskSetup& setup) {
    FftProblem& problem = task.problem;
    problem.norm = value_named(norm_names, fft.norm).value_or(Norm::backward);
    problem.shift = fft.shift;
    if (fft.real) problem.real_axis = transformed.back();
    TransformParameters parameters{.axes = numpy_axes,
                                   .real = fft.real,
                                   .complex_signal = problem.load.complex,
                                   .shift = fft.shift,
                                   .norm = problem.norm};
    for (std::size_t i = 0; i < transformed.size(); ++i) {
        Axis& axis = problem.axes[transformed[i]];
        axis.length = length_along(fft, i, axis.input_size);
        parameters.lengths.push_back(axis.length);
        parameters.input_sizes.push_back(axis.input_size);
    }
    for (std::size_t i = 0; i < numpy_axes.size(); ++i) task.output.along(numpy_axes[i]) = parameters.bins(i);
    task.output.parameters = parameters;
    if (fft.window) add_window(problem, *fft.window, task.source->info().name);
    choose_value(task, value_of(fft));
    calibrate(task, fft.levels);
    end_task(task, setup.reporter);
    if (setup.format() == OutputFormat::csv && task.output.type.complex && problem.norm != Norm::backward)
        setup.reporter.note(message("CSV does not record the norm, so give ifft `norm` {} too", fft.norm));
}

Task array_fft_task(std::unique_ptr<Source> source, const FftSettings& fft, const TaskSetup& setup) {
    const std::vector<std::size_t> axes = axes_of(fft, source->info(), Role::sample);
    check_lengths(fft, axes.size());
    const SourceInfo given = source->info();
    // Raw output shows the order of the work, and so cannot have it changed for a window.
    const bool shows_order = setup.format() == OutputFormat::raw || setup.options.layout == Layout::block;
    ArrayTask array(std::move(source), axes, setup, fft.window && !shows_order);
    if (given.array.parameters) {
        ArrayInfo& output = array.task.output;
        output.rate =
            axes.size() == 1 ? given.array.rate_along(given.array.along(axes.front())) : std::nullopt;
        output.centre_frequency = 0;
        for (Dimension& dimension : output.dimensions) dimension = {Role::other, dimension.size};
    }
    finish_forward(array.task, fft, array.transformed, axes, setup);
    return std::move(array.task);
}

/// Frames of `n` samples, or the whole signal as one.
Task signal_fft_task(View signal, const FftSettings& fft, const TaskSetup& setup) {
    const bool block = signal.info().array.type.complex && signal.info().array.layout == Layout::block;
    if (block && (signal.info().kind != SourceKind::raw || setup.options.selection.any())) {
        throw UsageError(signal.info().name +
                         ": block layout splits whole rows, so they cannot be cut anew; "
                         "give interleaved input, or leave out the options that cut it");
    }
    if (!fft.n) {
        const bool crops = !block && !fft.length.empty() && fft.length.front() != FftSettings::pow2;
        signal.source =
            with_known_length(std::move(signal.source), crops ? fft.length.front() : unknown_size);
    }
    Task task = begin_task(std::move(signal.source), setup);
    const ArrayInfo& input = task.source->info().array;
    const std::uint64_t samples = input.dimensions.front().size;
    const auto framing = Framing{.length = fft.n.value_or(samples),
                                 .remainder = block ? Remainder::unexpected : Remainder::zero_padded};
    task.feeder = block ? feed_rows(*task.source, framing, signal.channels.count(), setup.reporter)
                        : feed_signal(*task.source, framing, setup.reporter);
    if (input.rate) task.frame_seconds = static_cast<double>(framing.size()) / *input.rate;
    task.problem.axes = {{.input_size = framing.size()}};
    task.problem.one_off = !fft.n;

    std::optional<Dimension> frames;
    if (fft.n) frames = Dimension::frames(framing, samples);
    signal.channels.shape(task.output, frames, Dimension{});
    finish_forward(task, fft, {0}, {task.output.rank() - 1}, setup);
    if (fft.n) record_signal_length(task);
    return task;
}

}  // namespace

Task fft_task(std::unique_ptr<Source> source, const FftSettings& fft, const TaskSetup& setup) {
    const SourceInfo& input = source->info();
    if (fft.real && input.array.type.complex) {
        throw UsageError(input.name + spelled(": `real` needs a real signal, and this is complex"));
    }
    if (setup.format() == OutputFormat::png) {
        View signal = signal_to_frame(std::move(source), single_axis(fft), setup);
        const FftSettings plotted = as_plotted(fft, signal.info().array.type.complex);
        Task task = signal_fft_task(std::move(signal), plotted, setup);
        plot_fft(task, plotted, setup);
        return task;
    }
    if (input.kind == SourceKind::array && !names_axes(fft)) note_short_rows(input, setup.reporter);
    const bool along_samples =
        is_signal(input.array) &&
        axes_of(fft, input, Role::sample) == std::vector{default_axis(input.array, Role::sample)};
    if (!fft.n && !setup.options.selection.any() && (!along_samples || fft.all_axes)) {
        return array_fft_task(std::move(source), fft, setup);
    }
    return signal_fft_task(
        view_as_signal(std::move(source), single_axis(fft), setup.options.selection, setup.reporter), fft,
        setup);
}

}  // namespace fftpipe
