// The settings of transfer, and its task: psd's pooling, on pairs of channels.
#include "commands/common/pooled_power.hpp"
#include "commands/common/segments.hpp"
#include "commands/common/two_signals.hpp"
#include "commands/transfer/response.hpp"
#include "run/range_checks.hpp"
#include "signal/pairs.hpp"

namespace fftpipe {
namespace {

/// The channels of the stimulus, and then those of the response.
struct PairedSignal {
    View signal;
    std::uint32_t stimuli = 1;
    /// Of the result.
    Channels pairs;
};

Channels row_of_channels(std::uint64_t count) {
    return {SourceInfo{.array = signal_array({}, count, std::nullopt)}, {0}};
}

PairedSignal paired_with(View response, const SecondSignal& second, const TaskSetup& setup) {
    View stimulus = second.open(setup.reporter);
    const Channels pairs = paired_channels(response, stimulus.info(), stimulus.channels, setup.reporter);
    Scalar scalar = response.info().array.type.scalar;
    if (scalar != stimulus.info().array.type.scalar && scalar != Scalar::f64)
        scalar = setup.options.precision == Scalar::f64 ? Scalar::f64 : Scalar::f32;
    return {{side_by_side(std::move(stimulus.source), std::move(response.source), scalar, default_segment,
                          setup.reporter),
             row_of_channels(stimulus.channels.count() + response.channels.count())},
            stimulus.channels.count(),
            pairs};
}

PairedSignal paired_within(View signal) {
    const std::uint32_t channels = signal.channels.count();
    if (channels < 2) {
        throw UsageError(
            message("{}: one channel cannot be both stimulus and response; name the stimulus as `with` FILE",
                    signal.info().name));
    }
    return {std::move(signal), 1, row_of_channels(channels - 1)};
}

/// Makes the task's cross spectra a table, a plot or an array.
void add_response(Task& task, Measurement measurement, const Channels& pairs, const TaskSetup& setup) {
    ArrayInfo& output = task.output;
    const OutputFormat format = setup.format();
    pairs.shape(output, std::nullopt, measurement.bins);
    if (measurement.limits().any() && format != OutputFormat::png)
        measurement.first_bin = crop_bins(task, measurement.limits());
    measurement.kept_bins = output.dimensions.back().size;
    task.stages.push_back(estimate_response(measurement, setup.reporter));
    if (format == OutputFormat::png || format == OutputFormat::csv) {
        const auto open = format == OutputFormat::png ? open_bode_plot : open_response_table;
        return task.compose_output(
            [=](const ArrayInfo&) { return open(setup.destination.open_file(), measurement); });
    }
    output.type.complex = measurement.settings.value != "coherence";
    output.value_name = "coherence";
    // As the spectrum of the impulse response, which ifft then gives.
    task.records_signal_length = false;
    if (std::optional<TransformParameters>& parameters = output.parameters) {
        parameters->axes = {output.rank() - 1};
        parameters->framing.reset();
        parameters->signal_length.reset();
    }
    if (measurement.limits().any() && output.type.complex) output.parameters.reset();
    task.stages.push_back(response_as_numbers(output.type));
    task.stages.push_back(refuse_overflow(output.type.scalar, measurement.signal->name));
}

Task transfer_task(std::unique_ptr<Source> source, const TransferSettings& settings,
                   const SecondSignal* stimulus, const TaskSetup& setup) {
    View input = signal_to_frame(std::move(source), settings.axis, setup);
    PairedSignal paired = stimulus != nullptr ? paired_with(std::move(input), *stimulus, setup)
                                              : paired_within(std::move(input));
    const std::uint32_t channels = paired.signal.channels.count();
    const auto [framing, whole_signal, covering] = segments_of(
        paired.signal.source,
        {.n = settings.n, .hop = settings.hop, .window = settings.window, .seconds = settings.seconds}, {},
        setup.reporter);
    Task task = begin_pooled_task(std::move(paired.signal), framing, setup);
    task.feeder = feed_pairs(std::move(task.feeder), paired.stimuli);
    task.pool = largest_pool(framing, channels);
    task.problem.one_off = whole_signal;
    task.problem.load.remove_mean = settings.detrend;
    task.problem.store.pooling = Pooling::sum;
    task.problem.store.cross_spectra = true;
    add_response(task,
                 {.settings = settings,
                  .signal = &task.source->info(),
                  .framing = framing,
                  .precision = task.problem.store.scalar,
                  .bins = task.output.dimensions.back(),
                  .first_channel = stimulus != nullptr ? 1U : 2U,
                  .pairs = paired.pairs.count()},
                 paired.pairs, setup);
    return task;
}

}  // namespace

void TransferSettings::describe(OptionList& options, JobSettings& shared) {
    describe_with(options, with, with_channel, "The stimulus [the input's first channel]");
    describe_segments(options, n, hop, window, detrend, seconds, "4096");
    options.group("Numbers");
    options.word("value", "What an array holds, where CSV has it all [complex]", value,
                 {"complex", "coherence"});
    describe_frequency_limits(options, fmin, fmax);
    describe_plot(options, plot, "1200x660", "log, or linear for complex signals");
    options.hide({"bits", "layout", "input_layout"});
    options.offer("to", array_formats(true));
    describe_signal(options, axis, shared);
}

Job make_job(const TransferSettings& given, const JobSettings& shared) {
    TransferSettings settings = given;
    JobDefinition job{.options = checked_options(settings, shared), .draws = true};
    job.options.output.on_pipe = OutputFormat::csv;
    job.options.layout = Layout::interleaved;
    refuse_f16_powers(job.options);
    if (!settings.with.empty() || settings.with_channel) {
        Selection selection = job.options.selection;
        selection.channel = settings.with_channel;
        job.second = second_signal({settings.with, selection, settings.axis}, job.options);
    }
    job.check_format = [settings](OutputFormat format) {
        require_plot_for_style(settings.plot, format);
        if (!settings.value.empty() && (format == OutputFormat::csv || format == OutputFormat::png))
            throw UsageError(message("`value` is for an array; use `output` FILE.npy"));
    };
    job.make_task = [settings, stimulus = job.second](std::unique_ptr<Source> source,
                                                      const TaskSetup& setup) {
        return transfer_task(std::move(source), settings, stimulus.get(), setup);
    };
    return as_job(std::move(job));
}

}  // namespace fftpipe
