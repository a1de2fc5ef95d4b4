// scipy.signal.correlate: a convolution with the reference's matched filter.
#include "commands/filters/correlate.hpp"

#include <algorithm>
#include <cmath>

#include "commands/common/plot.hpp"
#include "commands/common/two_signals.hpp"

namespace fftpipe {
namespace {

/// In samples. The small addition keeps a lag that rounding puts just past the limit.
double most_lag_of(const CorrelateSettings& settings, std::optional<double> rate) {
    constexpr auto any = static_cast<double>(limits::values);
    return std::min(std::floor(settings.max_lag.value_or(any) * rate.value_or(1) + 1e-6), any);
}

Task correlate_task(std::unique_ptr<Source> source, const CorrelateSettings& settings, const Taps& reference,
                    const TaskSetup& setup) {
    const double beginning = source->info().origin;
    View signal = signal_to_frame(std::move(source), settings.axis, setup);
    const double skipped_seconds = signal.info().origin - beginning;
    FirWork work = reference.work_on(signal, settings.gain, setup);
    const std::optional<double> rate = signal.info().array.rate;
    const double most_lag = most_lag_of(settings, rate ? rate : work.rate);
    const auto length = static_cast<std::int64_t>(reference.filter.length());
    // Lags count from the input's beginning, also where `start` has passed over some of it.
    const std::int64_t skipped = std::llround(skipped_seconds * rate.value_or(0));
    if (static_cast<double>(skipped - length) >= most_lag) {
        throw UsageError(
            message("{}: lags count from its beginning, and `start` leaves none within `max_lag`",
                    signal.info().name));
    }
    const std::int64_t reach =
        static_cast<std::int64_t>(most_lag) + (settings.peaks ? MatchFinder::reach : 0);
    const std::int64_t first_lag = std::max(skipped + 1 - length, -reach);
    work.stretch.lead = work.stretch.surplus = skipped - first_lag;
    if (settings.max_lag) work.stretch.most = reach + 1 - first_lag;
    std::shared_ptr<Echo> echo;
    if (settings.peaks) signal.source = echoed(std::move(signal.source), echo);

    Task task = fir_task(std::move(signal.source), work, setup);
    task.output.dimensions.front().grid = {.first = first_lag, .lags = true};
    if (settings.peaks) {
        const double distance = std::ceil(static_cast<double>(length) / 2);
        list_matches(task, reference, echo, work.stretch.lead,
                     {*settings.peaks, distance, first_lag, most_lag}, setup);
    } else if (setup.format() == OutputFormat::png) {
        plot_correlation(task, reference, settings.plot, setup);
    }
    return task;
}

void check_correlation_format(const CorrelateSettings& settings, const JobOptions& options,
                              OutputFormat format) {
    if (settings.peaks && format != OutputFormat::csv)
        throw UsageError(message("`peaks` writes CSV; use `output` FILE.csv or `to` csv"));
    if (settings.peaks && settings.gain != 0)
        throw UsageError(message("`gain` does not change the scores of `peaks`"));
    if (!settings.plot.scale.empty() || settings.plot.range)
        throw UsageError(message("`scale` and `range` are for spectra, and a correlation's axes are linear"));
    if (format != OutputFormat::png && styles_a_plot(settings.plot))
        throw UsageError(message("`size` and `title` are for the plot; use `output` FILE.png"));
    if ((settings.peaks || format == OutputFormat::png) && options.precision == Scalar::f16)
        throw UsageError(message("f16 is for storing numbers; use `precision` f32 or f64"));
}

}  // namespace

void CorrelateSettings::describe(OptionList& options, JobSettings& shared) {
    describe_with(options, with, with_channel, "The reference to look for, of up to 2^24 samples");
    options.number("max_lag", "S", "Only lags within this time of 0, or samples where there is no rate",
                   max_lag, Sign::not_negative);
    options.count("peaks", "K", "List the K best matches, with scores from -1 to 1", peaks, {1, 10000});
    describe_plot(options, plot);
    options.hide({"scale", "range"});
    describe_fir(options, gain, axis, shared);
}

Job make_job(const CorrelateSettings& given, const JobSettings& shared) {
    CorrelateSettings settings = given;
    JobDefinition job = fir_job(checked_options(settings, shared));
    job.draws = true;
    job.lists = settings.peaks.has_value();
    if (job.lists) job.usual_format = job.options.output.on_pipe = OutputFormat::csv;
    job.check_format = [settings, options = job.options](OutputFormat format) {
        check_correlation_format(settings, options, format);
    };
    job.second = second_signal(
        {settings.with, {.channel = settings.with_channel, .mono = shared.mono}, settings.axis, true},
        job.options);
    job.make_task = [settings, reference = std::make_shared<SharedTaps>(job.second, true)](
                        std::unique_ptr<Source> source, const TaskSetup& setup) {
        return correlate_task(std::move(source), settings, reference->get(setup.reporter), setup);
    };
    return as_job(std::move(job));
}

}  // namespace fftpipe
