#include "job_options.hpp"

#include <cmath>

#include "command.hpp"
#include "core/spellings.hpp"
#include "dsp/window.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

void declare_input_options(OptionList& options, JobOptions& job) {
    InputOptions& input = job.input;
    options.group("Input");
    options
        .text("--from", "TYPE", "text, or raw u8 s8 s16 s32 f16 f32 f64, with c in front for complex",
              input.from)
        .choices = {"text", "u8",  "s8",   "s16",  "s32",  "f16",  "f32", "f64",
                    "cu8",  "cs8", "cs16", "cs32", "cf16", "cf32", "cf64"};
    options.count("--channels", "C", "Channels in raw input [1]", input.channels, {1, limits::channels});
    options.choice("--input-layout", "Of complex raw or .npy input [interleaved]", input.layout,
                   layout_names);
    options.number("--rate", "HZ", "The sample rate, where the input lacks it", input.rate, Sign::positive);
    options.number("--force-rate", "HZ", "The true sample rate, whatever the input states", input.forced_rate,
                   Sign::positive);
    options.text("--column", "NAME|K", "Take one column of text, counted from 1", input.column);
}

void declare_output_options(OptionList& options, JobOptions& job) {
    OutputOptions& output = job.output;
    options.group("Output");
    options.choice("--to", "The format, where the path does not say", output.format, output_format_names);
    options.choice("--layout", "re, im, re, im, or each row's real parts first [interleaved]", job.layout,
                   layout_names);
    options.choice("--bits", "Integer audio, rather than 32-bit float", output.bits,
                   Choices<int>{{"16", 16}, {"24", 24}});
}

}  // namespace

void JobCommand::declare(OptionList& options) {
    declare_output_options(options, shared);
    declare_own(options);
    declare_input_options(options, shared);
    declare_engine_options(options, shared);
}

Job JobCommand::job() const {
    if (shared.selection.mono && shared.selection.channel) {
        throw UsageError("--mono averages the channels and --channel takes one; leave one out");
    }
    JobOptions options = shared;
    options.input.f64 = options.selection.f64 = options.precision == Scalar::f64;
    return make_job(std::move(options));
}

void declare_selection_options(OptionList& options, Selection& selection) {
    options.group("Input");
    options.flag("--mono", "Average the channels", selection.mono);
    options.count("--channel", "K", "Take one channel, counted from 1", selection.channel,
                  {1, limits::channels});
    options.number("--start", "S", "Skip this many seconds", selection.start, Sign::not_negative);
    options.number("--duration", "S", "Take this many seconds", selection.duration, Sign::positive);
    options.number("--resample", "HZ", "Convert to this sample rate", selection.rate, Sign::positive);
}

void declare_engine_options(OptionList& options, JobOptions& job) {
    options.group("General");
    options.choice("--precision", "Of the result [f64 for text, f64 and wide integer arrays, else f32]", job.precision,
                   precision_names);
    options.choice("--schedule", "Force the GPU's or the CPU's kernel schedule", job.schedule,
                   Choices<Schedule>{{"group", Schedule::group}, {"serial", Schedule::serial}});
    options.choice("--outer-radix", "Force the classic plan for a power of two", job.classic,
                   Choices<bool>{{"4", true}});
}

void declare_floor_option(OptionList& options, std::optional<double>& floor, const std::string& usual) {
    options.number("--floor", "P", "The least power under a logarithm [" + usual + "]", floor, Sign::not_negative);
}

void declare_window_option(OptionList& options, std::optional<std::string>& window) {
    const auto set = [&window](const std::string& name) {
        make_window(name, 1);
        window = name;
    };
    std::string help;
    for (const std::string& name : window_names()) help += name + " ";
    options.add("--window", "NAME", help + "[hann]", set).choices = window_names();
}

void declare_frame_options(OptionList& options, FrameOptions& frames, const std::string& default_length) {
    options.group("Frames");
    options.count("-n", "N", "The transform's length [" + default_length + "]", frames.length, frame_lengths);
    options.count("--win-length", "N", "The window's length [n]", frames.window_length, frame_lengths);
    options.count("--hop", "N", "Samples from a frame to the next [a quarter of the window]", frames.hop,
                  {1, limits::hop});
    declare_window_option(options, frames.window);
    options.choice("--pad", "What centres the frames; with none they are not centred [zeros]", frames.padding,
                   padding_names);
}

int parse_axis(const std::string& text) {
    const double axis = parse_number(text, Sign::any);
    if (axis != std::floor(axis) || std::abs(axis) > limits::rank)
        throw UsageError("expected an axis, such as 0 or -1");
    return static_cast<int>(axis);
}

void declare_signal_axis(OptionList& options, std::optional<int>& axis) {
    options.group("Input");
    options.add("--axis", "A", "An array's time axis [the last that is longer than 1]",
                [&axis](const std::string& text) { axis = parse_axis(text); });
}

}  // namespace fftpipe
