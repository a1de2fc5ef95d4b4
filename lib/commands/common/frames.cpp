#include "pipeline/transforms/stft.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "dsp/window.hpp"
#include "fftpipe/error.hpp"
#include "pipeline/feed/frame_feeder.hpp"
#include "pipeline/feed/sources.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

/// Refuses an array with more channels than samples, whose time axis is probably another one.
std::unique_ptr<Source> checked_along_default_axis(std::unique_ptr<Source> source) {
    const ArrayInfo& given = source->info().array;
    const std::size_t along = given.numpy_order[default_axis(given, Role::sample)];
    if (along != 0) source = with_known_length(std::move(source));
    const SourceInfo& input = source->info();
    const std::uint64_t samples = input.array.dimensions[along].size;
    const std::uint32_t channels = Channels(input, {along}).count();
    if (channels <= samples) return source;
    throw UsageError(
        fmt::format("{}: read along its last axis, it has {} channels of {} samples; name the time "
                    "axis, as in --axis 0",
                    input.name, channels, samples));
}

}  // namespace

FrameRecipe FrameOptions::over(FrameRecipe defaults) const {
    FrameRecipe recipe = std::move(defaults);
    if (length) recipe.length = *length;
    if (window_length) recipe.window_length = window_length;
    if (hop) recipe.hop = hop;
    if (window) recipe.window = *window;
    if (padding) recipe.padding = *padding;
    if (recipe.window_length > recipe.length) {
        throw UsageError(fmt::format("--win-length {} is more than -n {}; raise -n or shorten the window",
                                     framing_of(recipe).window_length, recipe.length));
    }
    return recipe;
}

Framing framing_of(const FrameRecipe& recipe) {
    const std::uint64_t window_length = recipe.window_length.value_or(recipe.length);
    return {.hop = recipe.hop.value_or(std::max<std::uint64_t>(window_length / 4, 1)),
            .window_length = window_length,
            .window = recipe.window,
            .padding = recipe.padding};
}

FrameCut cut_of(const FrameRecipe& recipe) {
    const Framing framing = framing_of(recipe);
    return {.size = recipe.pad_right ? framing.window_length : recipe.length,
            .hop = framing.hop,
            .padding = recipe.padding,
            .drop_last_frame = recipe.drop_last_frame,
            .extra_padding = recipe.reach_last_sample ? std::min(framing.hop - 1, recipe.length) : 0};
}

std::vector<double> window_of(const FrameRecipe& recipe) {
    return centred_in(make_window(recipe.window, framing_of(recipe).window_length), cut_of(recipe).size);
}

std::vector<double> bin_frequencies(const ArrayInfo& signal, std::uint64_t length) {
    const std::uint64_t half = length / 2;
    const auto zero_bin = static_cast<double>(signal.type.complex ? half : 0);
    const double rate = signal.rate.value_or(1);
    const double centre = signal.rate ? signal.centre_frequency : 0;
    std::vector<double> frequencies(signal.type.complex ? length : half + 1);
    for (std::size_t bin = 0; bin < frequencies.size(); ++bin) {
        frequencies[bin] =
            centre + (static_cast<double>(bin) - zero_bin) * rate / static_cast<double>(length);
    }
    return frequencies;
}

View signal_to_frame(std::unique_ptr<Source> source, std::optional<int> axis, const JobOptions& options,
                     Reporter& reporter) {
    if (!axis && !source->info().array.find(Role::sample))
        source = checked_along_default_axis(std::move(source));
    View signal = view_as_signal(std::move(source), axis, options.selection, reporter);
    const ArrayInfo& array = signal.info().array;
    if (array.type.complex && array.layout == Layout::block) {
        throw UsageError(signal.info().name +
                         ": block layout splits whole rows, and these frames would cross them; "
                         "give interleaved input, or transform the rows with fft");
    }
    return signal;
}

Task begin_stft_task(View signal, const FrameRecipe& recipe, const JobOptions& options, Reporter& reporter) {
    Task task = begin_task(std::move(signal.source), options, reporter);
    const ArrayInfo& input = task.source->info().array;
    const FrameCut cut = cut_of(recipe);
    task.feeder = feed_signal(*task.source, cut, reporter);
    if (input.rate) task.frame_seconds = static_cast<double>(cut.hop) / *input.rate;

    FftProblem& problem = task.problem;
    problem.axes = {{cut.size, recipe.length}};
    if (!input.type.complex) problem.real_axis = 0;
    problem.shift = input.type.complex;
    problem.window = window_of(recipe);
    problem.load.remove_mean = recipe.remove_mean;
    problem.load.preemphasis = recipe.preemphasis;
    problem.store.gain = recipe.gain;

    signal.channels.shape(task.output, Dimension{Role::frame, cut.frames_of(input.dimensions.front().size)},
                          Dimension{Role::bin, output_shape(problem).front()});
    std::vector<std::size_t>& order = task.output.numpy_order;
    std::swap(order[order.size() - 2], order.back());
    task.output.parameters = {.axes = {order.size() - 2},
                              .lengths = {recipe.length},
                              .input_sizes = {cut.size},
                              .real = !input.type.complex,
                              .complex_signal = input.type.complex,
                              .shift = problem.shift,
                              .framing = framing_of(recipe)};
    record_signal_length(task);
    return task;
}

}  // namespace fftpipe
