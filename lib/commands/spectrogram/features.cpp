// A spectrogram as numbers.
#include <algorithm>
#include <cmath>

#include "commands/spectrogram/clip_finish.hpp"
#include "commands/spectrogram/spectrogram.hpp"
#include "dsp/window.hpp"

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

void add_finishing(Task& task, const ValueRecipe& values) {
    Dimension& bands = task.output.dimensions.back();
    task.stages.push_back(
        finish_levels(values, task.rows(1).channels, bands.size, task.problem.store.scalar));
    if (values.mfcc == 0) return;
    bands = {Role::band, values.mfcc};
    task.output.value_name = "mfcc";
}

void check_fit_for_preset(const SourceInfo& input, const Recipe& preset) {
    if (input.unscaled_integers) {
        throw UsageError(
            message("{}: `preset` {} needs samples within ±1, and integer arrays have no full scale; "
                    "save the array as floats",
                    input.name, preset.name));
    }
    rate_needed_by(input, "a preset needs");
}

ValueChoice value_for(const SourceInfo& input, const SpectrogramRequest& request) {
    const ValueRecipe& values = request.recipe.values;
    ValueChoice choice{values.value, values.logarithm, request.given.value};
    if (!choice.logarithm) return choice;
    if (!request.in_dbfs()) choice.name = choice.logarithm->factor == Logarithm{}.factor ? "db" : "log_power";
    // librosa's floor suits audio, and would swallow a signal in nanovolts. Raw floats may be in any unit.
    const bool audio = input.kind == SourceKind::audio || input.array.type == SampleType{Scalar::s16, false};
    if (request.in_dbfs() || (!audio && values.mel.bands == 0)) choice.logarithm->floor = 0;
    set_floor(choice, request.given.floor);
    return choice;
}

}  // namespace

View signal_for(std::unique_ptr<Source> source, const SpectrogramRequest& request, TaskSetup setup) {
    // A preset mixes a recording's channels. The rows of an array may be separate clips.
    const ArrayInfo& array = source->info().array;
    if (request.preset != nullptr && array.full_scale && is_signal(array))
        setup.options.selection.mono = true;
    return signal_to_frame(std::move(source), request.given.axis, setup);
}

void apply_recipe(Task& task, const SpectrogramRequest& request, const MelBank& bank, Reporter& reporter) {
    const FrameSteps& steps = request.recipe.steps;
    task.problem.load.remove_mean = steps.remove_mean;
    task.problem.load.preemphasis = steps.preemphasis;
    task.problem.store.gain = steps.gain;
    if (bank.bands == 0) return;

    const SourceInfo& input = task.source->info();
    if (input.array.type.complex)
        throw UsageError(input.name + ": mel bands need a real signal, and this is complex");
    const double rate = rate_needed_by(input, "mel bands need");
    if (bank.lowest < 0 || bank.lowest >= bank.highest.value_or(rate / 2))
        throw UsageError(
            message("mel bands need an `fmin` from 0 to below {} Hz", bank.highest.value_or(rate / 2)));
    const std::uint64_t length = task.problem.axes.front().length;
    const std::vector<Band>& bands = task.problem.store.bands = mel_bands(bank, rate, length);
    task.output.dimensions.back() = Dimension::bands(mel_centres(bank, rate));

    const auto empty = std::ranges::count_if(bands, [](const Band& band) { return band.weights.empty(); });
    const Recipe* const preset = request.preset;
    const bool as_published =
        preset != nullptr && bank == preset->values.mel && rate == preset->rate && length == preset->frames.n;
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
    if (request.preset != nullptr) check_fit_for_preset(source->info(), *request.preset);
    const ValueChoice value = value_for(source->info(), request);
    Task task = begin_stft_task(signal_for(std::move(source), request, setup), request.framing(), setup);
    choose_value(task, value);
    const ValueRecipe& values = request.recipe.values;
    if (request.in_dbfs()) {
        apply_recipe_in_dbfs(task, request, setup.reporter);
    } else {
        apply_recipe(task, request, values.mel, setup.reporter);
    }
    calibrate(task, request.given.levels);
    if (const FrequencyLimits limits{request.given.fmin, request.given.fmax};
        limits.any() && values.mel.bands == 0)
        keep_frequencies(task, limits);
    if (needs_finishing(values)) add_finishing(task, values);
    if (request.recipe.frames_first) task.output.transpose();
    end_task(task, setup.reporter);
    return task;
}

}  // namespace fftpipe
