// The settings of psd, and which of them go together.
#include "commands/common/pooled_power.hpp"
#include "commands/common/segments.hpp"
#include "commands/psd/band_choice.hpp"

namespace fftpipe {
namespace {

void check_combination(const PsdSettings& psd) {
    if (psd.value == "power" && (psd.plot.range || psd.floor))
        throw UsageError(message("`range` and `floor` need `value` db"));
    if ((psd.peaks && psd.distortion) || (lists_tones(psd) && !psd.bands.empty()))
        throw UsageError(
            message("`peaks`, `bands` and `distortion` each make a table of their own; give one"));
    if (lists_tones(psd) && psd.floor)
        throw UsageError(message("`floor` is for a spectrum, not for `peaks` or `distortion`"));
    if (lists_tones(psd) && psd.average == "max")
        throw UsageError(
            message("`peaks` and `distortion` need the mean, so leave out `average` max. To "
                    "catch a tone that comes and goes, use `every`"));
    if (psd.distortion && psd.window)
        throw UsageError(message("`distortion` has its own window, which hardly leaks; leave out `window`"));
    if (!psd.bands.empty() && psd.scaling == "density")
        throw UsageError(message("`bands` gives each band's power, not a density; leave out `scaling`"));
}

void check_psd_format(const PsdSettings& psd, OutputFormat format) {
    if (psd.in_terminal) {
        if (format != OutputFormat::terminal)
            throw UsageError(
                message("`plot` draws in the terminal. For a file, use `output` FILE.png alone"));
        if (!psd.plot.size.empty())
            throw UsageError(message("`plot` fills the terminal, so leave out `size`"));
        return;
    }
    if (psd.every && format == OutputFormat::png) {
        throw UsageError(
            message("a line plot has no time axis for `every`. For a picture of the levels over "
                    "time, use spectrogram with `average` mean"));
    }
    if (lists_tones(psd) && format != OutputFormat::csv && format != OutputFormat::png) {
        throw UsageError(message("{} writes CSV or a plot; use `output` FILE.csv, FILE.png or `to` csv",
                                 setting(psd.peaks ? "peaks" : "distortion")));
    }
    require_plot_for_style(psd.plot, format);
}

}  // namespace

void PsdSettings::describe(OptionList& options, JobSettings& shared) {
    describe_segments(options, n, hop, window, detrend, seconds, "4096, or what tones and bands need");
    describe_average(options, average, Pooling::sum);
    options.number("every", "S", "Give a result for each part this long, as it arrives", every,
                   Sign::positive);
    options.group("Measurements");
    options.count("peaks", "K", "List the K strongest tones, with their peak amplitudes", peaks, {1, 10000});
    options.word("bands", "The power in each band of IEC 61260", bands, words_in(thirds_in_band));
    options.flag("distortion", "THD, SNR, SINAD and SFDR of the strongest tone", distortion);
    options.word("weight", "The A or C weighting of IEC 61672", weight, words_in(weighting_names))
        .value_name = "A|C";
    options.group("Numbers");
    options.word("scaling", "Power per hertz, or the power of a tone [density]", scaling,
                 {"density", "spectrum"});
    options.word("value", "Decibels, or plain power [db]", value, {"db", "power"});
    options.number("floor", "P", "The least power under a logarithm [none]", floor, Sign::not_negative);
    describe_levels(options, levels);
    describe_frequency_limits(options, fmin, fmax);
    describe_plot(options, plot, "1200x512 for one", "linear; log for bands");
    options.group("Terminal");
    options.flag("plot", "Draw in the terminal", in_terminal);
    options.hide({"bits", "layout", "input_layout"});
    options.offer("to", array_formats(true));
    describe_signal(options, axis, shared);
}

Job make_job(const PsdSettings& given, const JobSettings& shared) {
    PsdSettings settings = given;
    JobSettings general = shared;
    // The rounding of f32 is noise about 135 dB down, which good converters come near.
    if (settings.distortion && general.precision.empty()) general.precision = "f64";
    JobDefinition job{.options = checked_options(settings, general),
                      .draws = true,
                      .measures = true,
                      .keeps_pace = settings.every.has_value()};
    check_combination(settings);
    refuse_f16_powers(job.options);
    job.lists = lists_tones(settings);
    if (job.lists || !settings.bands.empty()) job.usual_format = OutputFormat::csv;
    FormatRequest& output = job.options.output;
    output.on_pipe = output.on_terminal = settings.in_terminal ? OutputFormat::terminal : OutputFormat::csv;
    job.options.layout = Layout::interleaved;
    job.options.input.keep_bytes = true;
    job.check_format = [settings](OutputFormat format) { check_psd_format(settings, format); };
    job.make_task = [settings](std::unique_ptr<Source> source, const TaskSetup& setup) {
        return psd_task(std::move(source), settings, setup);
    };
    return as_job(std::move(job));
}

}  // namespace fftpipe
