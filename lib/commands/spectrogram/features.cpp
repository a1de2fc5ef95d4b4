// A spectrogram as numbers.
#include <algorithm>
#include <cmath>

#include "commands/spectrogram/clip_steps.hpp"
#include "commands/spectrogram/spectrogram.hpp"
#include "dsp/window.hpp"
#include "io/values/numbers.hpp"
#include "plan/shape.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

double rate_needed_by(const SourceInfo& input, const std::string& purpose) {
    if (input.array.rate) return *input.array.rate;
    throw UsageError(message("{}: {} the sample rate; state it with `rate` HZ", input.name, purpose));
}

/// The device keeps those bins as bands of one bin each, whose order takes the place of the shift.
void keep_frequencies(Task& task, FrequencyLimits limits) {
    rate_needed_by(task.source->info(), message("`fmin` and `fmax` need"));
    const std::uint64_t length = task.problem.axes.front().length;
    const std::uint64_t first =
        crop_bins(task, limits) + length - (std::exchange(task.problem.shift, false) ? length / 2 : 0);
    for (std::uint64_t band = 0; band < task.output.dimensions.back().size; ++band)
        task.problem.store.bands.push_back({static_cast<std::uint32_t>((first + band) % length), {1}});
}

void check_fit_for_preset(const SourceInfo& input, const std::string& preset) {
    if (input.unscaled_integers) {
        throw UsageError(
            message("{}: `preset` {} needs samples within ±1, and integer arrays have no full scale; "
                    "save the array as floats",
                    input.name, preset));
    }
    rate_needed_by(input, "a preset needs");
}

/// Floats that were never divided by their full scale would give other levels without a word.
void watch_scale(View& signal, Reporter& reporter) {
    // Lossy codecs and effects overshoot a little.
    constexpr double far_beyond = 8;
    std::string warning = fmt::format(
        "{}: it has samples beyond ±{}, and a preset expects them within ±1. Divide them by their full "
        "scale, such as 32768",
        signal.info().name, far_beyond);
    signal.source =
        warning_beyond(as_floats(std::move(signal.source), false), far_beyond, std::move(warning), reporter);
}

ValueChoice value_for(const SourceInfo& input, const SpectrogramRequest& request) {
    const ValueRecipe& values = request.recipe.values;
    ValueChoice choice{values.value, values.logarithm, request.given.value};
    const std::string measure(name_in(value_names, values.value));
    if (choice.name.empty()) choice.name = measure;
    if (!choice.logarithm) return choice;
    if (!request.in_dbfs()) choice.name = values.units_per_decibel() == 1 ? "db" : "log_" + measure;
    // librosa's floor suits audio, and would swallow a signal in nanovolts. Raw floats may be in any unit.
    const bool audio = input.kind == SourceKind::audio || input.array.type == SampleType{Scalar::s16, false};
    if (request.in_dbfs() || (!audio && values.mel.bands == 0 && request.preset == nullptr))
        choice.logarithm->floor = 0;
    set_floor(choice, request.given.floor);
    return choice;
}

}  // namespace

View signal_for(std::unique_ptr<Source> source, const SpectrogramRequest& request, TaskSetup setup) {
    // A preset makes one channel of a recording's. The rows of an array may be separate clips.
    const ArrayInfo& array = source->info().array;
    Selection& selection = setup.options.selection;
    if (request.preset != nullptr && array.full_scale && is_signal(array) && !selection.mono &&
        !selection.channel) {
        selection.mono = !request.recipe.signal.first_channel;
        if (!selection.mono) selection.channel = 1;
        if (const std::uint64_t channels = array.dimensions.back().size; !selection.mono && channels > 1) {
            setup.reporter.note(message("{}: the preset takes the first of {} channels; `mono` averages them",
                                        source->info().name, channels));
        }
    }
    return signal_to_frame(std::move(source), request.given.axis, setup);
}

void apply_recipe(Task& task, const SpectrogramRequest& request, const MelBank& bank, Reporter& reporter) {
    const FrameSteps& steps = request.recipe.steps;
    task.problem.load.remove_mean = steps.remove_mean;
    task.problem.load.preemphasis = steps.preemphasis;
    task.problem.store.gain = request.recipe.signal.gain;
    if (bank.bands == 0) return;

    const SourceInfo& input = task.source->info();
    if (input.array.type.complex)
        throw UsageError(input.name + ": mel bands need a real signal, and this is complex");
    const double rate = rate_needed_by(input, "mel bands need");
    if (bank.lowest < 0 || bank.lowest >= bank.top(rate))
        throw UsageError(message("mel bands need an `fmin` from 0 to below {} Hz", bank.top(rate)));
    const std::uint64_t length = task.problem.axes.front().length;
    const std::vector<Band>& bands = task.problem.store.bands = mel_bands(bank, rate, length);
    task.output.dimensions.back() = Dimension::bands(mel_centres(bank, rate));
    task.output.c_order = true;

    const auto empty = std::ranges::count_if(bands, [](const Band& band) { return band.weights.empty(); });
    const Preset* const preset = request.preset.get();
    const bool as_published = preset != nullptr && preset->path.empty() &&
                              bank == preset->recipe.values.mel && rate == preset->recipe.signal.rate &&
                              length == request.recipe.frames_with({}).n;
    if (empty == 0 || as_published) return;
    reporter.settings_warning(message(
        "at {} Hz, {} of {} mel bands are empty, as no bin falls in them; {}", rate, empty, bands.size(),
        spelled(bank.highest > rate / 2 ? "lower `fmax`" : "lower `mel` or raise `n`")));
}

void apply_recipe_in_dbfs(Task& task, const SpectrogramRequest& request, Reporter& reporter) {
    MelBank bank = request.recipe.values.mel;
    bank.norm = MelNorm::none;
    apply_recipe(task, request, bank, reporter);
    FftProblem& problem = task.problem;
    const auto length = static_cast<double>(problem.axes.front().length);
    const double response =
        bank.bands == 0 ? window_sum(problem.window) : std::sqrt(window_energy(problem.window) * length);
    problem.store.gain = (problem.real_axis ? 2 : 1) / response;
}

Task features_task(std::unique_ptr<Source> source, const SpectrogramRequest& request,
                   const TaskSetup& setup) {
    if (request.preset != nullptr) check_fit_for_preset(source->info(), request.given.preset);
    const ValueChoice value = value_for(source->info(), request);
    const bool floats = !is_integer(source->info().array.type.scalar);
    View signal = signal_for(std::move(source), request, setup);
    if (request.preset != nullptr && floats) watch_scale(signal, setup.reporter);
    const ClipSteps clip(signal, request, setup);
    Task task = begin_stft_task(std::move(signal), clip.framing(), setup);
    choose_value(task, value);
    const ValueRecipe& values = request.recipe.values;
    task.problem.store.power_offset = values.power_offset;
    if (request.in_dbfs()) {
        apply_recipe_in_dbfs(task, request, setup.reporter);
    } else {
        apply_recipe(task, request, values.mel, setup.reporter);
    }
    calibrate(task, request.given.levels);
    if (const FrequencyLimits limits{request.given.fmin, request.given.fmax};
        limits.any() && values.mel.bands == 0)
        keep_frequencies(task, limits);
    clip.add_stages(task);
    if (request.recipe.frames_first) task.output.transpose();
    end_task(task, setup.reporter);
    return task;
}

}  // namespace fftpipe
