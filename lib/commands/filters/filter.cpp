// The settings of filter, and its task.
#include <deque>
#include <mutex>

#include "commands/filters/band.hpp"
#include "commands/filters/fir_task.hpp"

namespace fftpipe {
namespace {

/// The taps of a job's latest designs. Inputs of one rate then share a problem, and so a transform.
class DesignedTaps {
public:
    std::shared_ptr<const std::vector<double>> of(const FirDesign& design) {
        constexpr std::size_t most_kept = 8;
        const std::lock_guard lock(mutex_);
        for (const auto& [known, taps] : kept_) {
            if (known == design) return taps;
        }
        if (kept_.size() == most_kept) kept_.pop_front();
        return kept_.emplace_back(design, std::make_shared<const std::vector<double>>(design.taps())).second;
    }

private:
    std::mutex mutex_;
    std::deque<std::pair<FirDesign, std::shared_ptr<const std::vector<double>>>> kept_;
};

void note_new_rate(const Task& task, std::uint64_t decimation, const TaskSetup& setup) {
    const ArrayInfo& output = task.output;
    const std::string& name = task.source->info().name;
    if (!output.rate)
        return setup.reporter.note(fmt::format("{}: the result has 1/{} of its rate", name, decimation));
    if (setup.format() != OutputFormat::npy && setup.format() != OutputFormat::raw) return;
    setup.reporter.note(fmt::format(
        "{}: the result has a rate of {} Hz{}, which its format does not record", name, *output.rate,
        output.type.complex ? fmt::format(" around {} Hz", output.centre_frequency) : ""));
}

Task filter_task(std::unique_ptr<Source> source, const FilterSettings& settings, DesignedTaps& taps,
                 const TaskSetup& setup) {
    View signal = signal_to_frame(std::move(source), settings.axis, setup);
    const BandFilter band = band_filter(settings, signal.info());
    Task task = band_task(std::move(signal), band, taps.of(band.design), settings, setup);
    if (settings.baseband) note_new_rate(task, band.decimation, setup);
    return task;
}

void describe_band(OptionList& options, const std::string& name, const std::string& help,
                   std::optional<FrequencyBand>& band) {
    const auto set = [&band](const std::string& text) {
        const std::vector<std::string> ends = split_list(text, ':');
        if (ends.size() != 2)
            throw UsageError("expected two frequencies, as in 300:3k, or one, as in 300: or :3k");
        const auto end_at = [](const std::string& end) {
            return end.empty() ? std::nullopt : std::optional(parse_hertz(end));
        };
        band = {end_at(ends[0]), end_at(ends[1])};
    };
    options.add(name, "LO:HI", help, set, [&band] {
        if (!band) return;
        if (!band->low && !band->high) throw UsageError("expected at least one edge");
        for (const auto& end : {band->low, band->high}) require_sign(end.value_or(0), Sign::any);
        if (band->low && band->high && *band->low >= *band->high)
            throw UsageError("the lower edge comes first");
    });
}

}  // namespace

void FilterSettings::describe(OptionList& options, JobSettings& shared) {
    options.group("Filter");
    describe_band(options, "pass", "Keep this band, as in 300:3k. Either end may be left out", pass);
    describe_band(options, "stop", "Remove this band", stop);
    options.number("transition", "HZ", "The width of an edge [a tenth of the narrowest band]", transition,
                   Sign::positive);
    options.flag("envelope", "Write the magnitude of the band's analytic signal", envelope);
    options.flag("baseband", "Move the band's middle to 0 Hz, and lower the rate to fit it", baseband);
    options.offer("to", signal_formats());
    describe_fir(options, gain, axis, shared);
}

Job make_job(const FilterSettings& given, const JobSettings& shared) {
    FilterSettings settings = given;
    JobDefinition job = fir_job(checked_options(settings, shared));
    if (settings.pass && settings.stop)
        throw UsageError(message("give `pass` or `stop`; for both, run one filter after the other"));
    if (settings.baseband && !settings.pass)
        throw UsageError(message("`baseband` needs its band as `pass` LO:HI"));
    if (!settings.pass && !settings.stop && !settings.envelope)
        throw UsageError(message("name a band with `pass` LO:HI or `stop` LO:HI, or give `envelope`"));
    job.make_task = [settings, taps = std::make_shared<DesignedTaps>()](std::unique_ptr<Source> source,
                                                                        const TaskSetup& setup) {
        return filter_task(std::move(source), settings, *taps, setup);
    };
    return as_job(std::move(job));
}

}  // namespace fftpipe
