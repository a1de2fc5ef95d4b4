#include "commands/common/levels.hpp"

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "core/printable.hpp"

namespace fftpipe {
namespace {

constexpr Names<Pooling, 2> average_names{{{"mean", Pooling::sum}, {"max", Pooling::max}}};
/// The powers of a full-scale signal then stay within f32.
constexpr double largest_gain = 200;
constexpr std::size_t longest_unit = 32;

}  // namespace

void describe_gain(OptionList& options, const std::string& help, double& gain) {
    options.number("gain", "DB", help, gain, Sign::any).check = [&gain] {
        if (!(std::abs(gain) <= largest_gain))
            throw UsageError(fmt::format("expected -{0} to {0} decibels", largest_gain));
    };
}

void describe_levels(OptionList& options, LevelSettings& levels) {
    describe_gain(options, "A calibration, added to every level [0]", levels.gain);
    options.text("unit", "TEXT", "What the levels are then in, such as dBm or 'dB SPL'", levels.unit).check =
        [&levels] {
            if (printable_characters(levels.unit).size() > longest_unit)
                throw UsageError(fmt::format("the limit is {} characters", longest_unit));
        };
}

double power_factor(const LevelSettings& levels) {
    return std::pow(10.0, levels.gain / 10);
}

std::string unit_label(const LevelSettings& levels, const std::string& usual) {
    return levels.unit.empty() ? usual : printable(levels.unit);
}

std::string unit_heading(const LevelSettings& levels, const std::string& quantity, const std::string& usual) {
    if (levels.unit.empty()) return usual;
    std::string heading = fmt::format("{}_{}", quantity, unit_label(levels, ""));
    // What would end a cell or a line for some reader of CSV.
    std::ranges::replace_if(
        heading, [](char c) { return std::string_view(" ,;\"#").find(c) != std::string_view::npos; }, '_');
    return heading;
}

void calibrate(Task& task, const LevelSettings& levels) {
    StoreStage& store = task.problem.store;
    const double amplitude_factor = std::sqrt(power_factor(levels));
    store.gain *= amplitude_factor;
    store.power_offset *= power_factor(levels);
    if (store.logarithm) {
        const double factor = store.value == Value::power ? power_factor(levels) : amplitude_factor;
        store.logarithm->floor *= factor;
        store.logarithm->offset *= factor;
    }
    task.output.value_name = unit_heading(levels, "level", task.output.value_name);
}

void describe_average(OptionList& options, std::string& average, Pooling usual) {
    options.word("average",
                 fmt::format("Combine frames by their mean, or hold their maximum [{}]",
                             name_in(average_names, usual)),
                 average, words_in(average_names));
}

Pooling pooling_of(const std::string& average, Pooling usual) {
    return value_named(average_names, average).value_or(usual);
}

}  // namespace fftpipe
