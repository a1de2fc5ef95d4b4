#include "commands/common/frames.hpp"

#include <algorithm>
#include <cmath>

#include "core/setting.hpp"
#include "core/spellings.hpp"
#include "dsp/window.hpp"
#include "signal/adapters.hpp"
#include "signal/frame_feeder.hpp"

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
        message("{}: read along its last axis, it has {} channels of {} samples; name the time "
                "axis, as in `axis` 0",
                input.name, channels, samples));
}

}  // namespace

void describe_window(OptionList& options, std::optional<std::string>& window, const std::string& usual) {
    std::string help;
    for (const std::string& name : window_names()) help += name + " ";
    Option& option = options.text("window", "NAME", fmt::format("{}[{}]", help, usual), window);
    option.choices = window_names();
    option.check = [&window] {
        fold_case(window);
        make_window(window.value_or("hann"), 1);
    };
}

void describe_frames(OptionList& options, std::optional<std::uint64_t>& n,
                     std::optional<std::uint64_t>& win_length, std::optional<std::uint64_t>& hop,
                     std::optional<std::string>& window, std::optional<std::string>& pad, FrameTimes& seconds,
                     const std::string& usual_length) {
    options.group("Frames");
    options.samples("n", "The transform's length, as in 512 or 25ms [" + usual_length + "]", n, seconds.n,
                    frame_lengths);
    options.samples("win_length", "The window's length [n]", win_length, seconds.win_length, frame_lengths);
    options.samples("hop", "From a frame to the next [a quarter of the window]", hop, seconds.hop,
                    {1, limits::hop});
    describe_window(options, window);
    options.word("pad", "What centres the frames; with none they are not centred [zeros]", pad,
                 words_in(padding_names));
}

std::optional<double> signal_rate(const SourceInfo& input, std::optional<int> axis, const TaskSetup& setup) {
    if (setup.options.selection.rate) return setup.options.selection.rate;
    const ArrayInfo& array = input.array;
    return array.rate_along(array.along(axis ? numpy_axis(input, *axis) : default_axis(array, Role::sample)));
}

void SampleCounter::count(const std::string& name, std::optional<double> seconds,
                          std::optional<std::uint64_t>& samples, CountRange range) const {
    if (!seconds) return;
    if (!rate) {
        throw UsageError(message("{}: its rate is not known, so {} cannot be a time. State it with `rate` HZ",
                                 input.name, setting(name)));
    }
    const double nearest = std::nearbyint(*seconds * *rate);
    if (nearest < static_cast<double>(range.lowest) || nearest > static_cast<double>(range.highest)) {
        throw UsageError(fmt::format("{}: at {} Hz, {} of {} s is {} samples, and it may be {} to {}",
                                     input.name, *rate, setting(name), *seconds, nearest, range.lowest,
                                     range.highest));
    }
    samples = static_cast<std::uint64_t>(nearest);
}

void SampleCounter::count(const FrameTimes& seconds, std::optional<std::uint64_t>& n,
                          std::optional<std::uint64_t>& win_length, std::optional<std::uint64_t>& hop) const {
    count("n", seconds.n, n);
    count("win_length", seconds.win_length, win_length);
    count("hop", seconds.hop, hop, {1, limits::hop});
}

Framing framing_of(const FrameSettings& given, const FrameSettings& fallback) {
    const std::uint64_t length = given.n.value_or(fallback.n.value_or(2048));
    const std::uint64_t window_length = given.win_length.value_or(fallback.win_length.value_or(length));
    if (window_length > length) {
        throw UsageError(message("`win_length` {} is more than `n` {}; raise `n` or shorten the window",
                                 window_length, length));
    }
    return {
        length, window_length,
        given.hop.value_or(fallback.hop.value_or(std::max<std::uint64_t>(window_length / 4, 1))),
        given.window.value_or(fallback.window.value_or("hann")),
        value_named(padding_names, given.pad.value_or(fallback.pad.value_or(""))).value_or(Padding::zeros)};
}

std::vector<double> window_of(const Framing& framing) {
    std::vector<double> window = make_window(framing.window, framing.window_length, framing.symmetric_window);
    if (window.size() == framing.size()) return window;
    return centred_in(window, framing.size());
}

View signal_to_frame(std::unique_ptr<Source> source, std::optional<int> axis, const TaskSetup& setup) {
    if (!axis && !source->info().array.find(Role::sample))
        source = checked_along_default_axis(std::move(source));
    View signal = view_as_signal(std::move(source), axis, setup.options.selection, setup.reporter);
    const ArrayInfo& array = signal.info().array;
    if (array.type.complex && array.layout == Layout::block) {
        throw UsageError(signal.info().name +
                         ": block layout splits whole rows, and these frames would cross them; "
                         "give interleaved input, or transform the rows with fft");
    }
    return signal;
}

Task begin_stft_task(View signal, const Framing& framing, const TaskSetup& setup) {
    Task task = begin_task(std::move(signal.source), setup);
    const ArrayInfo& input = task.source->info().array;
    const bool complex = input.type.complex;
    task.feeder = feed_signal(*task.source, framing, setup.reporter);
    if (input.rate) task.frame_seconds = static_cast<double>(framing.hop) / *input.rate;

    FftProblem& problem = task.problem;
    problem.axes = {{framing.size(), framing.length}};
    if (!complex) problem.real_axis = 0;
    problem.shift = complex;
    problem.window = window_of(framing);

    ArrayInfo& output = task.output;
    signal.channels.shape(output, Dimension::frames(framing, input.dimensions.front().size),
                          Dimension::bins(framing.length, !complex, complex));
    output.parameters = {.axes = {output.rank() - 1},
                         .lengths = {framing.length},
                         .input_sizes = {framing.size()},
                         .real = !complex,
                         .complex_signal = complex,
                         .shift = complex,
                         .framing = framing};
    output.transpose();  // to librosa's (bins, frames)
    record_signal_length(task);
    return task;
}

void describe_frequency_limits(OptionList& options, std::optional<double>& fmin,
                               std::optional<double>& fmax) {
    options.number("fmin", "HZ", "The lowest frequency to keep", fmin, Sign::any);
    options.number("fmax", "HZ", "The highest frequency to keep", fmax, Sign::any);
}

std::uint64_t crop_bins(Task& task, FrequencyLimits limits) {
    Dimension& bins = task.output.dimensions.back();
    const std::vector<double> all = task.output.positions(bins);
    const auto first = std::ranges::lower_bound(all, limits.lowest.value_or(all.front()));
    const auto end = std::ranges::upper_bound(all, limits.highest.value_or(all.back()));
    if (first >= end) {
        throw UsageError(message("{}: no bin lies between `fmin` and `fmax`; widen them or raise `n`",
                                 task.source->info().name));
    }
    bins = Dimension::bands({first, end});
    return first - all.begin();
}

}  // namespace fftpipe
