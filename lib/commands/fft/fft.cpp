#include "commands/fft/fft.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "commands/common/levels.hpp"
#include "commands/common/plot.hpp"
#include "core/spellings.hpp"

namespace fftpipe {

void FftSettings::describe(OptionList& options, JobSettings& shared) {
    options.group("Transform");
    options.samples("n", "Work in consecutive frames, as of 512 or 25ms [the whole signal, or each row]", n,
                    seconds.n, sample_counts);
    const auto set_lengths = [this](const std::string& text) {
        for (const std::string& each : split_list(lower_case(text)))
            length.push_back(each == "pow2" ? pow2 : parse_count(each));
    };
    const auto check = [this] {
        for (const std::uint64_t each : length)
            require_count(static_cast<double>(each), {0, sample_counts.highest});
    };
    options.add("length", "L[,M...]|pow2", "Zero-pad or crop each row to this length", set_lengths, check)
        .choices = {"pow2"};
    options.flag("real",
                 inverse ? "From n/2 + 1 bins to a real signal, as irfft"
                         : "Only the n/2 + 1 bins of a real signal, as rfft",
                 real);
    const auto set_axes = [this](const std::string& text) {
        all_axes = lower_case(text) == "all";
        if (all_axes) return;
        for (const std::string& each : split_list(text)) axis.push_back(parse_axis(each));
    };
    options.add("axis", "A[,B...]|all", "The axes to transform [the last that is longer than 1]", set_axes)
        .choices = {"all"};
    options.word("norm", "As in NumPy; none scales neither direction [backward]", norm, words_in(norm_names));
    describe_value(options, value, floor, "complex", "none");
    options.flag("shift",
                 inverse ? "The input has frequency 0 in the middle" : "Put frequency 0 in the middle",
                 shift);
    options.offer("to", inverse ? signal_formats() : array_formats(true));
    if (inverse) return;
    describe_window(options, window, "none");
    describe_levels(options, levels);
    describe_plot(options, plot);
    options.hide({"bits"});
    describe_selection(options, shared);
}

Job make_job(const FftSettings& given, const JobSettings& shared) {
    FftSettings settings = given;
    JobDefinition job{.options = checked_options(settings, shared), .inverse = settings.inverse};
    job.options.input.keep_bytes = settings.n && !settings.inverse;
    if (settings.inverse && (settings.window || calibrates(settings.levels)))
        throw UsageError(message("`window`, `gain` and `unit` are for the forward transform"));
    if (settings.window && (settings.all_axes || settings.axis.size() > 1))
        throw UsageError(message("`window` is for rows, so name one `axis`"));
    job.draws = !settings.inverse;
    job.check_format = [settings, options = job.options](OutputFormat format) {
        require_plot_for_style(settings.plot, format);
        if (format == OutputFormat::png) check_fft_plot(settings, options);
        value_of(format == OutputFormat::png ? as_plotted(settings, false) : settings);
    };
    // Only a plot has decibels by default.
    if (!settings.value.empty() || settings.inverse) value_of(settings);
    job.make_task = [settings](std::unique_ptr<Source> source, const TaskSetup& setup) {
        FftSettings fft = settings;
        if (const SourceInfo& input = source->info(); fft.seconds.n) {
            const auto rate = fft.inverse ? input.array.rate : signal_rate(input, single_axis(fft), setup);
            SampleCounter{input, rate}.count("n", fft.seconds.n, fft.n, sample_counts);
        }
        return (fft.inverse ? ifft_task : fft_task)(std::move(source), fft, setup);
    };
    return as_job(std::move(job));
}

bool names_axes(const FftSettings& fft) {
    return fft.all_axes || !fft.axis.empty();
}

std::optional<int> single_axis(const FftSettings& fft) {
    if (fft.all_axes || fft.axis.size() > 1 || fft.length.size() > 1)
        throw UsageError(message(
            "`n` and the options that select part of a signal work along one `axis`, with one `length`"));
    return fft.axis.empty() ? std::nullopt : std::optional(fft.axis.front());
}

std::vector<std::size_t> axes_of(const FftSettings& fft, const SourceInfo& input, Role role) {
    std::vector<std::size_t> found(fft.all_axes ? input.array.rank() : 0);
    std::iota(found.begin(), found.end(), 0);
    for (const int axis : fft.axis) {
        const std::size_t index = numpy_axis(input, axis);
        if (std::ranges::count(found, index) > 0)
            throw UsageError(message("`axis` names axis {} twice", index));
        found.push_back(index);
    }
    if (found.empty()) found = {default_axis(input.array, role)};
    return found;
}

void check_lengths(const FftSettings& fft, std::size_t axis_count) {
    if (fft.length.size() <= 1 || fft.length.size() == axis_count) return;
    throw UsageError(message("`length` has {} values for {} transformed {}", fft.length.size(), axis_count,
                             axis_count == 1 ? "axis" : "axes"));
}

std::uint64_t length_along(const FftSettings& fft, std::size_t index, std::uint64_t natural) {
    if (fft.length.empty()) return natural;
    const std::uint64_t length = fft.length[fft.length.size() == 1 ? 0 : index];
    return length == FftSettings::pow2 ? std::bit_ceil(natural) : length;
}

ValueChoice value_of(const FftSettings& fft) {
    ValueChoice choice = value_called(fft.value);
    set_floor(choice, fft.floor);
    if (calibrates(fft.levels) && !choice.logarithm)
        throw UsageError(message("`gain` and `unit` calibrate levels, so they need `value` db"));
    return choice;
}

}  // namespace fftpipe
