#include "dsp/presets.hpp"

#include <numbers>

#include "core/limits.hpp"
#include "core/spellings.hpp"
#include "dsp/json_fields.hpp"
#include "dsp/window.hpp"
#include "embedded_presets.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t preset_version = 1;
constexpr double highest_rate = 1e12;

void read_signal(JsonFields& fields, SignalSteps& signal) {
    fields.word("channels", signal.first_channel, Names<bool, 2>{{{"mean", false}, {"first", true}}});
    fields.number("rate", signal.rate, 1e-6, highest_rate);
    fields.number("pad_to", signal.pad_to, 1e-9, 1e9);
    fields.number("preemphasis", signal.preemphasis, 0, 1);
    fields.number("gain", signal.gain, 1e-10, 1e10);
}

/// A length in samples, or under another key in milliseconds.
void read_length(JsonFields& fields, const char* key, const char* time_key,
                 std::optional<std::uint64_t>& samples, std::optional<double>& seconds) {
    fields.count(key, samples, 1, limits::frame_length);
    fields.number(time_key, seconds, 1e-6, 1e9);
    if (seconds && samples) fields.fail(time_key, fmt::format("stands for \"{}\"; leave one out", key));
    if (seconds) *seconds /= 1000;
}

void read_frames(JsonFields& fields, FrameSettings& frames, FrameSteps& steps) {
    constexpr Names<Margins, 3> margin_names{{{"half_frame", Margins::half_frame},
                                              {"whole_hops", Margins::whole_hops},
                                              {"nearest_hops", Margins::nearest_hops}}};
    fields.count("n", frames.n, 1, limits::frame_length);
    read_length(fields, "win_length", "win_ms", frames.win_length, frames.seconds.win_length);
    read_length(fields, "hop", "hop_ms", frames.hop, frames.seconds.hop);
    Padding padding = Padding::zeros;
    fields.word("pad", padding, padding_names);
    frames.pad = name_in(padding_names, padding);
    fields.word("margins", steps.margins, margin_names);
    fields.flag("drop_last", steps.drop_last_frame);
    fields.flag("remove_mean", steps.remove_mean);
    fields.number("preemphasis", steps.preemphasis, 0, 1);
    frames.window = fields.name("window");
    make_window(frames.window.value_or("hann"), 1);
    fields.flag("symmetric", steps.symmetric_window);
    fields.word("window_at", steps.pad_right, Names<bool, 2>{{{"middle", false}, {"left", true}}});
}

void read_spectrum(JsonFields& fields, ValueRecipe& values) {
    fields.word("value", values.value,
                Names<Value, 2>{{{"power", Value::power}, {"magnitude", Value::magnitude}}});
    fields.number("power_offset", values.power_offset, 0, 1e30);
    if (values.power_offset > 0 && values.value != Value::magnitude)
        fields.fail("power_offset", "is for a magnitude");
}

void read_mel(JsonFields& fields, MelBank& mel) {
    fields.count("bands", mel.bands, 1, limits::bands);
    if (mel.bands == 0) fields.fail("bands", "is missing");
    fields.number("fmin", mel.lowest, 0, highest_rate);
    fields.number("fmax", mel.highest, 0, highest_rate);
    fields.number("below_nyquist", mel.below_nyquist, 0, highest_rate);
    if (mel.highest && mel.below_nyquist > 0)
        fields.fail("below_nyquist", "stands for \"fmax\"; leave one out");
    fields.word("scale", mel.scale, mel_scale_names);
    fields.word("norm", mel.norm, mel_norm_names);
    fields.word("straight_in", mel.straight_in_mel, Names<bool, 2>{{{"hertz", false}, {"mel", true}}});
}

void read_logarithm(JsonFields& fields, ValueRecipe& values) {
    Logarithm& logarithm = values.logarithm.emplace(Logarithm{.factor = 1});
    const double decibels = Logarithm{}.factor * (values.value == Value::magnitude ? 2 : 1);
    fields.word("unit", logarithm.factor,
                Names<double, 3>{{{"ln", 1}, {"log10", std::numbers::log10e}, {"db", decibels}}});
    fields.number("offset", logarithm.offset, 0, 1e30);
    if (logarithm.offset > 0) logarithm.floor = 0;
    fields.number("floor", logarithm.floor, 0, 1e30);
}

void read_clip(JsonFields& fields, ValueRecipe& values) {
    fields.count("frames", values.frames, 1, 1 << 24);
    fields.number("top_db", values.top_db, 0, 1e4);
    if (values.top_db && !values.logarithm) fields.fail("top_db", "needs a \"log\"");
    fields.object("normalize", [&](JsonFields& inner) {
        Normalization& normalization = values.normalization.emplace();
        inner.count("ddof", normalization.ddof, 0, 1);
        inner.number("variance_offset", normalization.variance_offset, 0, 1e30);
        inner.number("deviation_offset", normalization.deviation_offset, 0, 1e30);
    });
    fields.number("offset", values.offset, -1e10, 1e10);
    fields.number("divisor", values.divisor, 1e-10, 1e10);
}

void read_cepstrum(JsonFields& fields, ValueRecipe& values) {
    Cepstrum& cepstrum = values.cepstrum;
    fields.count("coefficients", cepstrum.coefficients, 1, limits::bands);
    if (cepstrum.coefficients > 0 && !values.logarithm) fields.fail("coefficients", "needs a \"log\"");
    fields.number("top_db", cepstrum.top_db, 0, 1e4);
    fields.number("lifter", cepstrum.lifter, 0, 1e4);
    fields.flag("energy", cepstrum.energy);
}

void read_recipe(JsonFields& fields, Recipe& recipe) {
    std::uint32_t version = 0;
    fields.count("version", version, 1, 1e9);
    if (version == 0) fields.fail("version", fmt::format("is missing; it should be {}", preset_version));
    if (version > preset_version)
        fields.fail("version", fmt::format("is {}. Update fftpipe to read it", version));
    recipe.description = fields.text("description").value_or("");
    ValueRecipe& values = recipe.values;
    values.logarithm.reset();
    fields.object("signal", [&](JsonFields& inner) { read_signal(inner, recipe.signal); });
    fields.object("frames", [&](JsonFields& inner) { read_frames(inner, recipe.frames, recipe.steps); });
    fields.object("spectrum", [&](JsonFields& inner) { read_spectrum(inner, values); });
    fields.object("mel", [&](JsonFields& inner) { read_mel(inner, values.mel); });
    fields.object("log", [&](JsonFields& inner) { read_logarithm(inner, values); });
    fields.object("clip", [&](JsonFields& inner) { read_clip(inner, values); });
    fields.object("mfcc", [&](JsonFields& inner) { read_cepstrum(inner, values); });
    fields.object("output", [&](JsonFields& inner) {
        inner.count("stack", values.stack, 1, 64);
        inner.flag("frames_first", recipe.frames_first);
    });
}

}  // namespace

std::vector<std::string> preset_names() {
    return {FFTPIPE_PRESET_NAMES};
}

std::string_view preset_text(const std::string& name) {
    return embedded_presets(name + ".json");
}

Recipe parse_preset(std::string_view text, const std::string& name) try {
    Recipe recipe;
    JsonFields::read(nlohmann::json::parse(text, nullptr, true, true), "",
                     [&](JsonFields& fields) { read_recipe(fields, recipe); });
    return recipe;
} catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw UsageError(fmt::format("{}: it is not JSON: {:.200}", name, cause.substr(cause.find(' ') + 1)));
} catch (const UsageError& error) {
    throw UsageError(name + ": " + error.what());
}

}  // namespace fftpipe
