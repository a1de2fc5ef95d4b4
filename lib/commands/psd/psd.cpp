// The settings of psd, and its task.
#include <algorithm>
#include <bit>

#include "commands/common/pooled_power.hpp"
#include "commands/common/segments.hpp"
#include "commands/psd/welch.hpp"
#include "run/range_checks.hpp"

namespace fftpipe {
namespace {

/// The longest segment for tones: 44 s of audio, which bounds the memory and the reading ahead.
std::uint64_t finest_segment(std::uint64_t channels) {
    return std::clamp<std::uint64_t>(std::bit_floor((std::uint64_t{1} << 22) / channels), default_segment,
                                     1 << 21);
}

std::string psd_heading(const Welch& welch) {
    const ArrayInfo& signal = welch.signal->array;
    return fmt::format("{}_{}{}{}", welch.density() ? "density" : "power", welch.decibels() ? "db_re_" : "",
                       signal.full_scale ? "fs2" : "unit2",
                       !welch.density() ? ""
                       : signal.rate    ? "_per_hz"
                                        : "_per_cycle_per_sample");
}

/// Makes the powers of `task` one spectrum a channel, as numbers or as a plot.
void add_average(Task& task, const Welch& welch, const Channels& channels, const TaskSetup& setup) {
    pool_frames(task, Pooling::sum, largest_pool(welch.framing, channels.count()));
    ArrayInfo& output = task.output;
    const Scalar precision = output.type.scalar;
    channels.shape(output, std::nullopt, welch.bins);
    output.value_name = psd_heading(welch);
    if (output.parameters) output.parameters->axes = {output.rank() - 1};
    if (setup.format() != OutputFormat::png) {
        const std::uint64_t first_bin = welch.limits().any() ? crop_bins(task, welch.limits()) : 0;
        task.stages.push_back(average_powers(welch, precision, output, first_bin));
        return task.stages.push_back(refuse_overflow(precision, welch.signal->name));
    }
    output.type.scalar = Scalar::f64;
    task.stages.push_back(average_powers(welch, precision, output, 0));
    task.open_output = [welch, setup](const ArrayInfo&) {
        return open_psd_plot(setup.destination.open_file(), welch);
    };
    output.numpy_order.clear();  // a plot is no array
}

Task psd_task(std::unique_ptr<Source> source, const PsdSettings& psd, const TaskSetup& setup) {
    View signal = signal_to_frame(std::move(source), psd.axis, setup);
    const Channels channels = signal.channels;
    const auto [framing, whole_signal] =
        segments_of(signal.source, {.n = psd.n, .hop = psd.hop, .window = psd.window, .seconds = psd.seconds},
                    psd.peaks ? finest_segment(channels.count()) : default_segment, setup.reporter);
    // Tones need the phases, so for them the device neither squares nor pools.
    Task task = psd.peaks ? begin_stft_task(std::move(signal), framing, setup)
                          : begin_pooled_task(std::move(signal), framing, setup);
    task.problem.one_off = whole_signal;
    // An offset would bury the slowest tones, but that of a complex signal is a carrier.
    task.problem.load.remove_mean = psd.detrend || (psd.peaks && !task.problem.load.complex);
    const Welch welch{psd, &task.source->info(), framing, task.output.dimensions.back(), task.problem.window};
    if (!psd.peaks) {
        add_average(task, welch, channels, setup);
        return task;
    }
    end_task(task, setup.reporter);
    task.open_output = [welch, setup](const ArrayInfo& spectra) {
        return open_tone_list(setup.destination.open_file(), welch, spectra.type.scalar, setup.reporter);
    };
    task.output.numpy_order.clear();
    return task;
}

}  // namespace

void PsdSettings::describe(OptionList& options, JobSettings& shared) {
    describe_segments(options, n, hop, window, detrend, seconds,
                      "4096; for `peaks`, as many as the input allows");
    options.group("Numbers");
    options.word("scaling", "Power per hertz, or the power of a tone [density]", scaling,
                 {"density", "spectrum"});
    options.word("value", "Decibels, or plain power [db]", value, {"db", "power"});
    options.number("floor", "P", "The least power under a logarithm [none]", floor, Sign::not_negative);
    options.count("peaks", "K", "List the K strongest tones, with their peak amplitudes", peaks, {1, 10000});
    options.number("fmin", "HZ", "The lowest frequency to keep", fmin, Sign::any);
    options.number("fmax", "HZ", "The highest frequency to keep", fmax, Sign::any);
    describe_plot(options, plot);
    options.hide({"bits", "layout", "input_layout"});
    options.offer("to", array_formats(true));
    describe_signal(options, axis, shared);
}

Job make_job(const PsdSettings& given, const JobSettings& shared) {
    PsdSettings settings = given;
    JobDefinition job{.options = checked_options(settings, shared),
                      .draws = true,
                      .usual_format = settings.peaks ? OutputFormat::csv : OutputFormat::npy};
    job.options.output.on_pipe = OutputFormat::csv;
    job.options.layout = Layout::interleaved;
    job.options.input.keep_bytes = true;
    refuse_f16_powers(job.options);
    if (settings.value == "power" && (settings.plot.range || settings.floor))
        throw UsageError(message("`range` and `floor` need `value` db"));
    if (settings.peaks && settings.floor)
        throw UsageError(message("`floor` is for a spectrum, not for `peaks`"));
    job.check_format = [settings](OutputFormat format) {
        if (settings.peaks && format != OutputFormat::csv)
            throw UsageError(message("`peaks` writes CSV; use `output` FILE.csv or `to` csv"));
        require_plot_for_style(settings.plot, format);
    };
    job.make_task = [settings](std::unique_ptr<Source> source, const TaskSetup& setup) {
        return psd_task(std::move(source), settings, setup);
    };
    return as_job(std::move(job));
}

}  // namespace fftpipe
