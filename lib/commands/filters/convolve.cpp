// scipy.signal.convolve.
#include "commands/common/two_signals.hpp"
#include "commands/filters/taps.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

Stretch stretch_of_mode(const std::string& mode, std::uint64_t taps, std::unique_ptr<Source>& signal) {
    if (mode == "same") return {.lead = taps / 2};
    if (mode != "valid") return {taps - 1, static_cast<std::int64_t>(taps - 1)};
    // Where the signal is the shorter one, SciPy slides that along the taps.
    const std::uint64_t overlap = look_ahead(signal, taps);
    return {taps - overlap, static_cast<std::int64_t>(taps + 1) - static_cast<std::int64_t>(2 * overlap)};
}

Task convolve_task(std::unique_ptr<Source> source, const ConvolveSettings& settings, const Taps& taps,
                   const TaskSetup& setup) {
    View signal = signal_to_frame(std::move(source), settings.axis, setup);
    FirWork work = taps.work_on(signal, settings.gain, setup);
    work.stretch = stretch_of_mode(settings.mode, taps.filter.length(), signal.source);
    return fir_task(std::move(signal.source), work, setup);
}

}  // namespace

void ConvolveSettings::describe(OptionList& options, JobSettings& shared) {
    describe_with(options, with, with_channel, "The impulse response, of up to 2^24 taps");
    options.word("mode", "All of it, the input's length, or only where they overlap whole [full]", mode,
                 {"full", "same", "valid"});
    options.offer("to", signal_formats());
    describe_fir(options, gain, axis, shared);
}

Job make_job(const ConvolveSettings& given, const JobSettings& shared) {
    ConvolveSettings settings = given;
    JobDefinition job = fir_job(checked_options(settings, shared));
    job.second =
        second_signal({settings.with, {.channel = settings.with_channel}, settings.axis, true}, job.options);
    job.make_task = [settings, taps = std::make_shared<SharedTaps>(job.second, false)](
                        std::unique_ptr<Source> source, const TaskSetup& setup) {
        return convolve_task(std::move(source), settings, taps->get(setup.reporter), setup);
    };
    return as_job(std::move(job));
}

}  // namespace fftpipe
