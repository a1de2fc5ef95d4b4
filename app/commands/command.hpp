#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "console.hpp"
#include "option.hpp"
#include "pipeline/run/job.hpp"

namespace fftpipe {

/// What the command line says besides the command's own options.
struct Invocation {
    std::string device = "auto";
    Verbosity verbosity = Verbosity::normal;
    /// The value of each option that was given, under its `Option::names`. A flag's is empty.
    std::map<std::string, std::string> given;
};

/// A command lives until the process exits, so what it keeps as members is never torn down.
class Command {
public:
    virtual ~Command() = default;
    virtual void declare(OptionList& options) = 0;
    /// Returns the exit status.
    virtual int run(const Invocation& invocation, Console& console) = 0;
};

/// The part of a transform command that is the same whether it runs on one input, in `batch` or in `bench`.
class JobCommand {
public:
    virtual ~JobCommand() = default;
    /// Declares its own options and the shared ones: all but the operands, -o and -p.
    void declare(OptionList& options);
    /// Throws `UsageError` for options that contradict each other.
    Job job() const;

    /// The shared options as they were parsed. Whoever runs the job sets the output's path before `job`.
    JobOptions shared;

private:
    virtual void declare_own(OptionList& options) = 0;
    virtual Job make_job(JobOptions options) const = 0;
};

struct CommandText {
    std::string name;
    std::string summary;
    /// Whole command lines.
    std::vector<std::string> examples;
};

/// Either a command, or a word that one of `subcommands` follows.
struct CommandEntry {
    CommandText text;
    std::function<std::unique_ptr<Command>()> make;
    std::vector<CommandEntry> subcommands;
};

struct JobCommandEntry {
    CommandText text;
    std::function<std::unique_ptr<JobCommand>()> make;
};

/// The transform commands.
std::vector<JobCommandEntry> job_commands();

/// The program itself, with every command under it.
CommandEntry all_commands();

/// The options that every command takes.
void declare_general_options(OptionList& options, Invocation& invocation);

JobCommandEntry fft_command();
JobCommandEntry ifft_command();
JobCommandEntry stft_command();
JobCommandEntry istft_command();
JobCommandEntry spectrogram_command();
JobCommandEntry psd_command();
CommandEntry batch_command();
CommandEntry devices_command();
CommandEntry manual_command();
CommandEntry plan_command();
CommandEntry bench_command();

/// Runs a job on one input.
std::unique_ptr<Command> run_on_one_input(std::unique_ptr<JobCommand> job);

}  // namespace fftpipe
