// The settings of spectrogram, and of stft, which is a spectrogram of complex values.
#include "commands/spectrogram/spectrogram.hpp"

#include <algorithm>

#include "commands/common/plot.hpp"
#include "commands/common/pooled_power.hpp"
#include "render/colors.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t default_mfcc_bands = 128;

void check_values(const ValueRecipe& values, const SpectrogramSettings& given) {
    if (!values.logarithm && (given.top_db || given.mfcc || given.floor))
        throw UsageError(message("`top_db`, `mfcc` and `floor` work on levels, so they need `value` db"));
    const bool has_bands = values.mel.bands > 0 || given.fmin || given.fmax || !given.preset.empty();
    if (has_bands && values.value != Value::magnitude && values.value != Value::power)
        throw UsageError(
            message("`mel`, `fmin`, `fmax` and the presets need `value` magnitude, power or db"));
    if (given.chunk && values.value == Value::complex)
        throw UsageError(
            message("`chunk` needs a real `value`, since pieces of spectra could not be inverted"));
    if (values.mel.bands == 0 && !(given.mel_scale.empty() && given.mel_norm.empty()))
        throw UsageError(message("`mel_scale` and `mel_norm` need the number of bands, as in `mel` 80"));
    const std::uint32_t coefficients = values.cepstrum.coefficients;
    if (coefficients > values.mel.bands)
        throw UsageError(
            message("`mfcc` {} is more than the {} mel bands; raise `mel`", coefficients, values.mel.bands));
    if (given.value == "dbfs" && (given.mfcc || !given.mel_norm.empty()))
        throw UsageError(
            message("`mfcc` and `mel_norm` would change what a sine reads, so they need `value` db"));
    if (calibrates(given.levels) &&
        !(values.logarithm && values.units_per_decibel() == 1 && coefficients == 0))
        throw UsageError(
            message("`gain` and `unit` are for levels, so they need `value` db or dbfs, and no `mfcc`"));
    if (given.fmin && given.fmax && *given.fmin >= *given.fmax)
        throw UsageError(message("`fmin` {} must be below `fmax` {}", *given.fmin, *given.fmax));
}

/// The setting `value` replaces a preset's unit, and the scaling that suits that.
void replace_unit(ValueRecipe& values, const std::string& word) {
    const bool decibels = word.starts_with("db");
    values = {.value = decibels ? Value::power : value_called(word).value,
              .mel = values.mel,
              .logarithm = decibels ? std::optional(Logarithm{}) : std::nullopt,
              .frames = values.frames,
              .top_db = decibels ? values.top_db : std::nullopt,
              .cepstrum = word == "db" ? values.cepstrum : Cepstrum{},
              .stack = values.stack};
}

SpectrogramRequest request_of(const SpectrogramSettings& given) {
    SpectrogramRequest request{given};
    if (!given.preset.empty()) {
        request.preset = std::make_shared<const Preset>(given.preset);
        request.recipe = request.preset->recipe;
    }
    if (given.pad_to) request.recipe.signal.pad_to = given.pad_to;
    ValueRecipe& values = request.recipe.values;
    if (!given.value.empty()) replace_unit(values, given.value);
    Cepstrum& cepstrum = values.cepstrum;
    cepstrum.coefficients = given.mfcc.value_or(cepstrum.coefficients);
    if (cepstrum.coefficients == 0) cepstrum = {};
    if (given.top_db || !values.top_db) values.top_db = given.top_db ? given.top_db : cepstrum.top_db;
    MelBank& mel = values.mel;
    mel.bands =
        given.mel.value_or(mel.bands == 0 && cepstrum.coefficients > 0 ? default_mfcc_bands : mel.bands);
    mel.lowest = given.fmin.value_or(mel.lowest);
    if (given.fmax) mel.highest = given.fmax;
    mel.scale = value_named(mel_scale_names, given.mel_scale).value_or(mel.scale);
    mel.norm = value_named(mel_norm_names, given.mel_norm).value_or(mel.norm);
    check_values(values, given);
    return request;
}

void check_spectrogram_format(const SpectrogramRequest& request, OutputFormat format) {
    const SpectrogramSettings& given = request.given;
    if (given.live && format != OutputFormat::terminal)
        throw UsageError(message(
            "`live` draws in a terminal. Without it, numbers flow into a file or a pipe as they come"));
    if (given.live && !given.plot.size.empty())
        throw UsageError(message("`live` fills the window, so it takes no `size`"));
    if (given.every && !given.live)
        throw UsageError(
            message("`every` is the time from a row of `live` to the next; for frames, use `hop`"));
    // A picture makes room for a long window by itself.
    const bool sizes_known = !given.seconds.n && !given.seconds.win_length && !given.seconds.hop &&
                             !request.recipe.frames.seconds.win_length && !request.recipe.frames.seconds.hop;
    if (sizes_known && (!is_picture(format) || given.length || request.preset != nullptr)) request.framing();
    if (!is_picture(format)) {
        if (!styles_a_plot(given.plot) && given.colormap.empty() && !given.bare && given.average.empty())
            return;
        throw UsageError(
            message("`size`, `scale`, `range`, `title`, `colormap`, `average` and `bare` are for pictures; "
                    "use `output` "
                    "FILE.png or `to` png"));
    }
    if (given.pad_to || given.chunk)
        throw UsageError(
            message("`pad_to` and `chunk` are for numbers; a picture takes `start` and `duration`"));
    if (given.top_db || given.floor)
        throw UsageError(message("`top_db` and `floor` are for numbers; a picture takes `range` DB"));
    if (given.mfcc || !given.mel_norm.empty() || !(given.value.empty() || given.value.starts_with("db")))
        throw UsageError(
            message("a picture shows levels in dB; `mfcc`, `mel_norm` and `value` need `output` FILE.npy or "
                    "`to` csv"));
}

Job spectrogram_job(const SpectrogramSettings& settings, const JobOptions& options, bool draws) {
    SpectrogramRequest request = request_of(settings);
    JobDefinition job{.options = options, .draws = draws, .fills_terminal = settings.live};
    job.options.input.keep_bytes = true;
    if (draws) job.options.output.on_terminal = OutputFormat::terminal;
    if (!options.selection.rate) job.options.selection.rate = request.recipe.signal.rate;
    if (const auto rate = job.options.selection.rate) request.recipe.count_samples(*rate);
    if (request.preset != nullptr && !request.preset->path.empty())
        job.settings_file = {request.preset->path, request.preset->text};
    job.check_format = [request](OutputFormat format) { check_spectrogram_format(request, format); };
    job.make_task = [request](std::unique_ptr<Source> source, const TaskSetup& setup) {
        SpectrogramRequest counted = request;
        SpectrogramSettings& given = counted.given;
        const std::optional<double> rate = signal_rate(source->info(), given.axis, setup);
        SampleCounter{source->info(), rate}.count(given.seconds, given.length, given.window_length,
                                                  given.hop);
        if (rate) counted.recipe.count_samples(*rate);
        if (!is_picture(setup.format())) return features_task(std::move(source), counted, setup);
        refuse_f16_powers(setup.options);
        return (given.live ? live_task : picture_task)(std::move(source), counted, setup);
    };
    return as_job(std::move(job));
}

}  // namespace

Framing SpectrogramRequest::picture_framing() const {
    Framing framing = framing_of(frames(), recipe.frames_with(given.window_length));
    framing.pad_right = recipe.steps.pad_right;
    framing.symmetric_window = recipe.steps.symmetric_window;
    return framing;
}

Framing SpectrogramRequest::framing() const {
    Framing framing = picture_framing();
    framing.drop_last_frame = recipe.steps.drop_last_frame;
    if (framing.padding != Padding::none) framing.margins = recipe.steps.margins;
    if (framing.margins != Margins::half_frame && framing.hop > framing.size()) {
        throw UsageError(
            message("the preset pads by what frames overlap, so `hop` {} may be at most their {} samples",
                    framing.hop, framing.size()));
    }
    return framing;
}

void SpectrogramSettings::describe(OptionList& options, JobSettings& shared) {
    constexpr CountRange band_counts{1, limits::bands};
    describe_frames(options, length, window_length, hop, window, pad, seconds,
                    "2048, or what suits a picture");
    options.group("Numbers");
    describe_preset(options, "preset",
                    "A model's features, such as whisper or kaldi, or a file of steps; other options win",
                    preset);
    options.number("pad_to", "S", "Pad a shorter signal with zeros to this time", pad_to, Sign::positive);
    options.number("chunk", "S", "Cut the signal into clips of this time, along a new first axis", chunk,
                   Sign::positive);
    describe_value(options, value, floor, "db", "1e-10 for audio and mel bands", {"dbfs"});
    options.count("mel", "M", "Sum the bins into M mel bands", mel, band_counts);
    options.number("fmin", "HZ", "The lowest frequency", fmin, Sign::any);
    options.number("fmax", "HZ", "The highest frequency [half the rate]", fmax, Sign::any);
    options.word("mel_scale", "[slaney]", mel_scale, words_in(mel_scale_names));
    options.word("mel_norm", "Bands of equal area, or of equal height [slaney]", mel_norm,
                 words_in(mel_norm_names));
    options.count("mfcc", "K", "K cepstral coefficients of the mel bands, 128 by default", mfcc, band_counts);
    options.number("top_db", "D", "A floor D dB below the channel's maximum", top_db, Sign::not_negative);
    describe_levels(options, levels);
    describe_plot(options, plot, "1200x512 for one", "linear, or mel for mel bands");
    const std::vector<std::string> colormaps = render::colormap_names();
    options.word("colormap", "The colours of the levels [" + colormaps.front() + "]", colormap, colormaps);
    options.flag("bare", "The plot area only", bare);
    describe_average(options, average, Pooling::max);
    options.group("Terminal");
    options.flag("live", "A waterfall that scrolls in the terminal as samples arrive", live);
    options.number("every", "S", "The time from a row of that to the next [50ms, or more for a long window]",
                   every, Sign::positive);
    options.hide({"bits", "input_layout"});
    options.offer("to", array_formats(true));
    describe_signal(options, axis, shared);
}

Job make_job(const SpectrogramSettings& given, const JobSettings& shared) {
    SpectrogramSettings settings = given;
    JobSettings all = shared;
    if (settings.rate != 0) all.rate = settings.rate;
    if (settings.channels != 1) all.channels = settings.channels;
    return spectrogram_job(settings, checked_options(settings, all), true);
}

void StftSettings::describe(OptionList& options, JobSettings& shared) {
    describe_value(options, value, floor, "complex", "1e-10 for audio");
    describe_frames(options, frames.n, frames.win_length, frames.hop, frames.window, frames.pad,
                    frames.seconds, "2048");
    options.hide({"bits", "input_layout"});
    options.offer("to", array_formats(false));
    describe_signal(options, axis, shared);
}

Job make_job(const StftSettings& given, const JobSettings& shared) {
    StftSettings settings = given;
    const JobOptions options = checked_options(settings, shared);
    const auto& [n, win_length, hop, window, pad, seconds] = settings.frames;
    return spectrogram_job({.length = n,
                            .window_length = win_length,
                            .hop = hop,
                            .window = window,
                            .pad = pad,
                            .value = settings.value.empty() ? "complex" : settings.value,
                            .floor = settings.floor,
                            .axis = settings.axis,
                            .seconds = seconds},
                           options, false);
}

}  // namespace fftpipe
