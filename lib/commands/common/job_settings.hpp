// The settings that several commands have: their descriptions, and what they resolve to.
#pragma once

#include "commands/common/options.hpp"
#include "core/setting.hpp"
#include "fftpipe/commands.hpp"
#include "run/job.hpp"

namespace fftpipe {

void describe_input(OptionList& options, JobSettings& shared);
void describe_selection(OptionList& options, JobSettings& shared);
void describe_output(OptionList& options, JobSettings& shared);
/// The words of `to` that hold a signal, and those that hold any numbers or, with `draws`, a picture.
std::vector<std::string> signal_formats();
std::vector<std::string> array_formats(bool draws);
/// The precision, and what forces a plan.
void describe_engine(OptionList& options, JobSettings& shared);
/// The time axis of an array, and the selection.
void describe_signal(OptionList& options, std::optional<int>& axis, JobSettings& shared);
int parse_axis(const std::string& text);

/// All of a command's settings, in the order of its help.
template <typename Settings>
void describe_job(OptionList& options, Settings& settings, JobSettings& shared) {
    describe_output(options, shared);
    settings.describe(options, shared);
    describe_input(options, shared);
    describe_engine(options, shared);
}

JobOptions resolve(const JobSettings& shared);

/// Checks each setting's range, puts the names in `settings` into lower case, and resolves the shared ones.
template <typename Settings>
JobOptions checked_options(Settings& settings, JobSettings shared) {
    OptionList options;
    describe_job(options, settings, shared);
    options.check();
    return resolve(shared);
}

/// Throws `UsageError` for an inverse that selects a part of its input.
Job as_job(JobDefinition definition);

/// What to store of each bin: a `Value`, or "db" for the decibels of the power.
struct ValueChoice {
    Value value = Value::complex;
    std::optional<Logarithm> logarithm;
    /// The heading of its column.
    std::string name;
};

/// `value` and `floor`. The help gives the defaults as `usual_value` and `usual_floor` put them.
void describe_value(OptionList& options, std::string& value, std::optional<double>& floor,
                    const std::string& usual_value, const std::string& usual_floor,
                    const std::vector<std::string>& own_words = {});
/// An empty word is "complex". Decibels are floored at the smallest normal number.
ValueChoice value_called(const std::string& word);
/// Throws `UsageError` if there is a floor and no logarithm.
void set_floor(ValueChoice& choice, std::optional<double> floor);
void choose_value(Task& task, const ValueChoice& choice);

}  // namespace fftpipe
