#include "pipeline/transforms/spectrogram.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <utility>

#include "fftpipe/error.hpp"
#include "pipeline/transforms/clip_finish.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t default_mfcc_bands = 128;

/// A value that is asked for replaces a preset's own unit.
void replace_value(ValueRecipe& values, const ValueChoice& choice) {
    values.value = choice.value;
    values.logarithm = choice.decibels ? std::optional(Logarithm{}) : std::nullopt;
    values.offset = 0;
    values.scale = 1;
    if (!choice.decibels) values.top_db.reset();
}

void check_values(const ValueRecipe& values, const SpectrogramOptions& options) {
    if (!values.logarithm && (options.top_db || options.mfcc)) {
        throw UsageError(
            fmt::format("{} works on levels, so it needs --value db", options.mfcc ? "--mfcc" : "--top-db"));
    }
    check_floor(options.floor, values.logarithm.has_value());
    const bool has_bands = values.mel.bands > 0 || options.fmin || options.fmax;
    if (has_bands && (values.value == Value::complex || values.value == Value::phase)) {
        throw UsageError("--mel, --fmin, --fmax and the presets need --value magnitude, power or db");
    }
    if (values.mel.bands == 0 && (options.mel_scale || options.mel_norm)) {
        throw UsageError("--mel-scale and --mel-norm need the number of bands, as in --mel 80");
    }
    if (values.mfcc > values.mel.bands) {
        throw UsageError(fmt::format("--mfcc {} is more than the {} mel bands; raise --mel", values.mfcc,
                                     values.mel.bands));
    }
}

void require_range(double lowest, double highest) {
    if (lowest >= highest)
        throw UsageError(fmt::format("--fmin {} must be below --fmax {}", lowest, highest));
}

double require_rate(const SourceInfo& input, const char* purpose) {
    if (input.array.rate) return *input.array.rate;
    throw UsageError(fmt::format("{}: {} the sample rate; state it with --rate HZ", input.name, purpose));
}

/// Keeps the bins from `--fmin` to `--fmax`, as bands of one bin each.
void keep_frequencies(Task& task, const SpectrogramOptions& options) {
    const SourceInfo& input = task.source->info();
    require_rate(input, "--fmin and --fmax need");
    const std::uint64_t length = task.problem.axes.front().length;
    const std::vector<double> frequencies = bin_frequencies(input.array, length);
    // The order of the bands takes the place of the shift.
    const std::uint64_t negative = std::exchange(task.problem.shift, false) ? length / 2 : 0;
    for (std::uint32_t bin = 0; bin < frequencies.size(); ++bin) {
        const double hertz = frequencies[bin];
        if (hertz < options.fmin.value_or(hertz) || hertz > options.fmax.value_or(hertz)) continue;
        task.problem.store.bands.push_back(
            {static_cast<std::uint32_t>((bin + length - negative) % length), {1}});
        task.output.band_frequencies.push_back(hertz);
    }
    if (task.problem.store.bands.empty()) {
        throw UsageError(input.name + ": no bin lies between --fmin and --fmax; widen them or raise -n");
    }
}

void add_finishing(Task& task, const ValueRecipe& values) {
    const std::uint64_t width = output_shape(task.problem).front();
    task.stages.push_back(finish_levels(values, task.feeder->rows(1).channels, width, task.problem.store.scalar));
    if (values.mfcc == 0) return;
    task.output.dimensions.back().size = values.mfcc;
    task.output.band_frequencies.clear();
    task.output.value_name = "mfcc";
}

void check_fit_for_preset(const SourceInfo& input, const Recipe& preset) {
    if (input.unscaled_integers) {
        throw UsageError(
            fmt::format("{}: --preset {} needs samples within ±1, and integer arrays have no full scale; "
                        "save the array as floats",
                        input.name, preset.name));
    }
    require_rate(input, "a preset needs");
}

/// Raw integers are taken for audio, but raw floats may be in any unit.
bool is_audio(const SourceInfo& input) {
    return input.kind == SourceKind::audio || input.array.type == SampleType{Scalar::s16, false};
}

Task spectrogram_task(std::unique_ptr<Source> source, const SpectrogramOptions& given,
                      const JobOptions& options, Reporter& reporter) {
    const Recipe recipe = recipe_of(given);
    if (given.preset != nullptr) check_fit_for_preset(source->info(), recipe);
    const bool audio = is_audio(source->info());
    Task task = begin_stft_task(signal_for(std::move(source), given, options, reporter), recipe.frames, options, reporter);
    const ValueRecipe& values = recipe.values;
    choose_value(task, {values.value, values.logarithm.has_value()});
    std::optional<Logarithm>& logarithm = task.problem.store.logarithm = values.logarithm;
    // librosa's floor suits audio, and would swallow a signal in nanovolts.
    if (logarithm) logarithm->floor = given.floor.value_or(audio || values.mel.bands > 0 ? logarithm->floor : 0);
    if (values.logarithm && values.logarithm->factor != Logarithm{}.factor)
        task.output.value_name = "log_power";

    if (values.mel.bands > 0) {
        use_mel_bands(task, values.mel, given, reporter);
    } else if (given.fmin || given.fmax) {
        keep_frequencies(task, given);
    }
    const std::vector<Band>& bands = task.problem.store.bands;
    if (!bands.empty()) task.output.dimensions.back() = {Role::band, bands.size()};
    if (needs_finishing(values)) add_finishing(task, values);
    if (recipe.frames_first && task.output.parameters) {
        std::vector<std::size_t>& order = task.output.numpy_order;
        std::swap(order[order.size() - 2], order.back());
        task.output.parameters->axes = {order.size() - 1};
    }
    end_task(task, reporter);
    return task;
}

}  // namespace

View signal_for(std::unique_ptr<Source> source, const SpectrogramOptions& given, JobOptions options,
                Reporter& reporter) {
    // A preset mixes a recording's channels. The rows of an array may be separate clips.
    const ArrayInfo& array = source->info().array;
    if (given.preset != nullptr && array.full_scale && is_signal(array)) options.selection.mono = true;
    return signal_to_frame(std::move(source), given.axis, options, reporter);
}

void use_mel_bands(Task& task, const MelBank& bank, const SpectrogramOptions& given, Reporter& reporter) {
    const SourceInfo& input = task.source->info();
    if (input.array.type.complex)
        throw UsageError(input.name + ": mel bands need a real signal, and this is complex");
    if (bank.lowest < 0) throw UsageError("mel bands need an --fmin of 0 or more");
    const double rate = require_rate(input, "mel bands need");
    require_range(bank.lowest, bank.highest.value_or(rate / 2));
    std::vector<Band>& bands = task.problem.store.bands;
    bands = mel_bands(bank, rate, task.problem.axes.front().length);
    task.output.band_frequencies = mel_centres(bank, rate);

    const auto empty =
        std::count_if(bands.begin(), bands.end(), [](const Band& band) { return band.weights.empty(); });
    const Recipe* const preset = given.preset;
    const bool as_published = preset != nullptr && bank == preset->values.mel && rate == preset->rate &&
                              task.problem.axes.front().length == preset->frames.length;
    if (empty == 0 || as_published) return;
    reporter.settings_warning(fmt::format("at {} Hz, {} of {} mel bands are empty, as no bin falls in them; {}", rate, empty,
                                 bands.size(), bank.highest > rate / 2 ? "lower --fmax" : "lower --mel or raise -n"));
}

Recipe recipe_of(const SpectrogramOptions& options) {
    Recipe recipe = options.preset != nullptr ? *options.preset : Recipe{};
    recipe.frames = options.frames.over(recipe.frames);
    ValueRecipe& values = recipe.values;
    if (options.value) replace_value(values, *options.value);
    if (options.top_db) values.top_db = options.top_db;
    values.mfcc = options.mfcc.value_or(0);

    MelBank& mel = values.mel;
    mel.bands = options.mel.value_or(mel.bands == 0 && options.mfcc ? default_mfcc_bands : mel.bands);
    mel.lowest = options.fmin.value_or(mel.lowest);
    if (options.fmax) mel.highest = options.fmax;
    mel.scale = options.mel_scale.value_or(mel.scale);
    mel.norm = options.mel_norm.value_or(mel.norm);
    if (options.fmin && options.fmax) require_range(*options.fmin, *options.fmax);
    check_values(values, options);
    return recipe;
}

Job spectrogram_job(const SpectrogramOptions& spectrogram, JobOptions options) {
    const Recipe recipe = recipe_of(spectrogram);
    if (!options.selection.rate) options.selection.rate = recipe.rate;
    return job_of(spectrogram_task, spectrogram, std::move(options));
}

}  // namespace fftpipe
