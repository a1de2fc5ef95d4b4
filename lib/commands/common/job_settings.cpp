#include "commands/common/job_settings.hpp"

#include <cmath>

#include "core/limits.hpp"
#include "core/spellings.hpp"
#include "plan/shape.hpp"

namespace fftpipe {
namespace {

constexpr Names<Schedule, 2> schedule_names{{{"group", Schedule::group}, {"serial", Schedule::serial}}};
constexpr Names<int, 2> bit_depths{{{"16", 16}, {"24", 24}}};

}  // namespace

void describe_input(OptionList& options, JobSettings& shared) {
    options.group("Input");
    Option& from = options.text(
        "from", "TYPE", "text, or raw u8 s8 s16 s32 f16 f32 f64, with c in front for complex", shared.from);
    from.check = [&shared] { fold_case(shared.from); };
    from.choices = {"text", "u8",  "s8",   "s16",  "s32",  "f16",  "f32", "f64",
                    "cu8",  "cs8", "cs16", "cs32", "cf16", "cf32", "cf64"};
    options.count("channels", "C", "Channels in raw input [1]", shared.channels, {1, limits::channels});
    options.word("input_layout", "Of complex raw or .npy input [interleaved]", shared.input_layout,
                 words_in(layout_names));
    options.number("rate", "HZ", "The sample rate, where the input lacks it", shared.rate, Sign::positive);
    options.number("force_rate", "HZ", "The true sample rate, whatever the input states", shared.force_rate,
                   Sign::positive);
    options.text("column", "NAME|K", "Take one column of text, counted from 1", shared.column).type =
        Option::Type::count;
    options.flag("iq", "Two channels are I and Q of one complex signal", shared.iq);
    options.number("center", "HZ", "The centre frequency of complex input", shared.center, Sign::any);
}

void describe_selection(OptionList& options, JobSettings& shared) {
    options.group("Input");
    options.flag("mono", "Average the channels", shared.mono);
    options.count("channel", "K", "Take one channel, counted from 1", shared.channel, {1, limits::channels});
    options.number("start", "S", "Begin at this time, as in 90, 1:30 or 250ms", shared.start, Sign::any);
    options.number("duration", "S", "Take this long", shared.duration, Sign::positive);
    options.number("resample", "HZ", "Convert to this sample rate", shared.resample, Sign::positive);
}

void describe_output(OptionList& options, JobSettings& shared) {
    options.group("Output");
    options.word("to", "The format, where the path does not say", shared.to, words_in(output_format_names));
    options.word("layout", "re, im, re, im, or each row's real parts first [interleaved]", shared.layout,
                 words_in(layout_names));
    options.word("bits", "Integer audio, rather than 32-bit float", shared.bits, words_in(bit_depths));
}

std::vector<std::string> signal_formats() {
    std::vector<std::string> words = words_in(output_format_names);
    std::erase(words, "png");
    return words;
}

std::vector<std::string> array_formats(bool draws) {
    std::vector<std::string> words{"npy", "raw", "csv", "fftpipe"};
    if (draws) words.emplace_back("png");
    return words;
}

void describe_engine(OptionList& options, JobSettings& shared) {
    options.group("General");
    options.word("precision", "Of the result [f64 for text, f64 and wide integer arrays, else f32]",
                 shared.precision, words_in(precision_names));
    options.word("schedule", "Force the GPU's or the CPU's kernel schedule", shared.schedule,
                 words_in(schedule_names));
    options.word("outer_radix", "Force the classic plan for a power of two", shared.outer_radix, {"4"});
}

void describe_signal(OptionList& options, std::optional<int>& axis, JobSettings& shared) {
    options.group("Input");
    options.add("axis", "A", "An array's time axis [the last that is longer than 1]",
                [&axis](const std::string& text) { axis = parse_axis(text); });
    describe_selection(options, shared);
}

int parse_axis(const std::string& text) {
    const double axis = parse_number(text);
    if (axis != std::floor(axis) || std::abs(axis) > limits::rank)
        throw UsageError("expected an axis, such as 0 or -1");
    return static_cast<int>(axis);
}

JobOptions resolve(const JobSettings& shared) {
    if (shared.mono && shared.channel)
        throw UsageError(message("`mono` averages the channels and `channel` takes one; leave one out"));
    const bool f64 = shared.precision == "f64";
    return {.input = {.from = shared.from,
                      .channels = shared.channels,
                      .layout = value_named(layout_names, shared.input_layout),
                      .rate = shared.rate,
                      .forced_rate = shared.force_rate,
                      .column = shared.column,
                      .f64 = f64,
                      .iq = shared.iq,
                      .centre = shared.center},
            .selection = {shared.start, shared.duration, shared.channel, shared.mono, shared.resample, f64},
            .output = {value_named(output_format_names, shared.to), value_named(bit_depths, shared.bits)},
            .layout = value_named(layout_names, shared.layout).value_or(Layout::interleaved),
            .precision = value_named(precision_names, shared.precision),
            .schedule = value_named(schedule_names, shared.schedule),
            .classic = !shared.outer_radix.empty()};
}

Job as_job(JobDefinition definition) {
    if (definition.inverse && definition.options.selection.any())
        throw UsageError("an inverse transform takes all of its input, and selects no part");
    return Job(std::make_shared<const JobDefinition>(std::move(definition)));
}

void describe_value(OptionList& options, std::string& value, std::optional<double>& floor,
                    const std::string& usual_value, const std::string& usual_floor,
                    const std::vector<std::string>& own_words) {
    std::vector<std::string> words = words_in(value_names);
    words.emplace_back("db");
    words.insert(words.end(), own_words.begin(), own_words.end());
    options.word("value", "What to write of each result [" + usual_value + "]", value, words);
    options.number("floor", "P", "The least power under a logarithm [" + usual_floor + "]", floor,
                   Sign::not_negative);
}

ValueChoice value_called(const std::string& word) {
    if (word == "db") return {Value::power, Logarithm{.floor = 0}, word};
    return {value_named(value_names, word).value_or(Value::complex), std::nullopt, word};
}

void set_floor(ValueChoice& choice, std::optional<double> floor) {
    if (!floor) return;
    if (!choice.logarithm)
        throw UsageError(message("`floor` lies under a logarithm, so it needs `value` db"));
    choice.logarithm->floor = *floor;
}

void choose_value(Task& task, const ValueChoice& choice) {
    task.problem.store.value = choice.value;
    task.problem.store.logarithm = choice.logarithm;
    if (choice.value != Value::complex) task.output.value_name = choice.name;
}

}  // namespace fftpipe
