// A job is a command with its options. It makes a task of each input.
#pragma once

#include <functional>

#include "core/names.hpp"
#include "io/open_sink.hpp"
#include "io/selection.hpp"
#include "pipeline/run/task.hpp"

namespace fftpipe {

/// The options that all transform commands share.
struct JobOptions {
    InputOptions input;
    Selection selection;
    OutputOptions output;
    Layout layout = Layout::interleaved;
    /// By default f64 for f64 input, and f32 for the rest.
    std::optional<Scalar> precision;
    std::optional<Schedule> schedule;
    bool classic = false;
};

struct Job {
    JobOptions options;
    /// Reads nothing unless it needs the input's length or another order. It gets `options`, or a copy with
    /// another output path, and may be called from many threads. The reporter must outlive the task.
    std::function<Task(std::unique_ptr<Source>, const JobOptions&, Reporter&)> make_task;
};

/// The job whose tasks `make` makes with the command's `own` options.
template <typename Own>
Job job_of(Task (*make)(std::unique_ptr<Source>, const Own&, const JobOptions&, Reporter&), const Own& own,
           JobOptions options) {
    return {std::move(options),
            [make, own](std::unique_ptr<Source> source, const JobOptions& used, Reporter& reporter) {
                return make(std::move(source), own, used, reporter);
            }};
}

/// `--value`
struct ValueChoice {
    Value value = Value::complex;
    /// Of power.
    bool decibels = false;

    bool operator==(const ValueChoice&) const = default;
};

/// Throws `UsageError` for a floor without a logarithm.
void check_floor(std::optional<double> floor, bool logarithm);

/// As the option spells them, and as a table heads their column.
constexpr Names<ValueChoice, 5> value_choice_names{{{"complex", {Value::complex}},
                                                    {"magnitude", {Value::magnitude}},
                                                    {"power", {Value::power}},
                                                    {"db", {Value::power, true}},
                                                    {"phase", {Value::phase}}}};

/// A task with all that does not depend on the command: the types on both sides of the device, the schedule,
/// the rate, and an output that `options.output` names. The caller adds the axes, the feeder and the
/// dimensions.
Task begin_task(std::unique_ptr<Source> source, const JobOptions& options, Reporter& reporter);

/// `floor` lies under the power of decibels. With 0, that is the smallest normal number.
void choose_value(Task& task, const ValueChoice& choice, double floor = 0);

/// Completes the output's type from the problem, and makes a result beyond its range an error.
void end_task(Task& task, Reporter& reporter);

/// `options.output`, with the default format that suits `input`.
OutputOptions output_for(const SourceInfo& input, const JobOptions& options);

}  // namespace fftpipe
