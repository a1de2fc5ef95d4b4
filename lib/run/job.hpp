// A job is a command with its settings resolved. It makes a task of each input.
#pragma once

#include <functional>

#include "device/choice.hpp"
#include "device/fallback.hpp"
#include "io/destination.hpp"
#include "io/entry.hpp"
#include "run/second_signal.hpp"
#include "run/task.hpp"
#include "signal/selection.hpp"

namespace fftpipe {

/// `JobSettings`, resolved.
struct JobOptions {
    InputOptions input;
    Selection selection;
    FormatRequest output;
    Layout layout = Layout::interleaved;
    /// By default f64 for f64 input, and f32 for the rest.
    std::optional<Scalar> precision;
    std::optional<Schedule> schedule;
    bool classic = false;
};

/// Gives a device with this problem prepared.
using ProblemPreparer = std::function<OpenedDevice(const FftProblem&, const Workload&)>;

/// All that making a task takes, besides the source and the command's own settings.
struct TaskSetup {
    /// The job's, with the output's format decided.
    JobOptions options;
    const Destination& destination;
    Reporter& reporter;
    /// For a task that goes in front of the one being made. Without it, that runs on the built-in device.
    ProblemPreparer open_device;
    /// Where the source comes from, if that is known. It lasts while the task is made.
    const Entry* entry = nullptr;

    OutputFormat format() const { return options.output.format.value_or(OutputFormat::npy); }
};

struct JobDefinition {
    JobOptions options;
    /// Reads nothing unless it needs the input's length or another order. It may be called from many threads.
    std::function<Task(std::unique_ptr<Source>, const TaskSetup&)> make_task;
    /// Throws `UsageError` for settings that a format does not have.
    std::function<void(OutputFormat)> check_format = [](OutputFormat) {};
    bool draws = false;
    /// Like a picture, its result is of use for any part of the input, so an interrupt may end that.
    bool measures = false;
    /// It draws on all of the terminal as the input arrives.
    bool fills_terminal = false;
    /// It follows a receiver, which drops samples rather than wait while a driver compiles.
    bool keeps_pace = fills_terminal;
    /// An inverse transform, which makes a signal and selects no part of its input.
    bool inverse = false;
    /// Its result is a signal, which audio and SigMF can hold.
    bool makes_signal = inverse;
    /// Its result is a list, such as of tones, which CSV holds and an array does not.
    bool lists = false;
    /// The format of a batch's outputs where none is asked for, which gives them their extension.
    OutputFormat usual_format = OutputFormat::npy;
    /// What it reads besides each input, if anything.
    std::shared_ptr<SecondSignal> second;
    /// A file that its settings came from, such as a preset.
    struct SettingsFile {
        std::string path;
        std::string text;
    };
    std::optional<SettingsFile> settings_file;

    /// Throws `UsageError` unless the result can go there.
    OutputFormat format_for(const Destination& destination) const;
    /// Opens the input. `destination` and `reporter` must outlive the task.
    Task start(const Entry& input, const Destination& destination, Reporter& reporter,
               const ProblemPreparer& open_device = {}) const;
    Task start(std::unique_ptr<Source> source, const Destination& destination, Reporter& reporter) const;

private:
    Task start(std::unique_ptr<Source> source, TaskSetup setup) const;
};

/// A task with all that does not depend on the command: the types on both sides of the device, the schedule,
/// the rate, and an array as its output. The caller adds the axes, the feeder and the dimensions.
Task begin_task(std::unique_ptr<Source> source, const TaskSetup& setup);

/// Completes the output's type from the problem, and makes a result beyond its range an error.
void end_task(Task& task, Reporter& reporter);

}  // namespace fftpipe
