#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "commands/common/job_settings.hpp"
#include "shell/console.hpp"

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

/// The settings of a transform command, which are the same whether it runs on one input, in `batch` or in
/// `bench`.
struct JobCommand {
    virtual ~JobCommand() = default;
    /// Declares its own options and the shared ones: all but the operands, -o and -p.
    virtual void declare(OptionList& options) = 0;
    virtual Job job() const = 0;

    JobSettings shared;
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

/// How `bench` makes up the input of a command.
struct Benchmark {
    /// The options of its example.
    std::string_view example;
    bool complex_input = false;
    /// Without -n, the command transforms the whole input.
    bool whole_by_default = false;
    /// What stands for its second signal: noise of a given length, or the input's first channel.
    enum class Second { none, taps, channel } second = Second::none;
};

struct JobCommandEntry {
    CommandText text;
    std::function<std::unique_ptr<JobCommand>()> make;
    Benchmark benchmark;
    /// What its example in `batch` needs to find its inputs.
    std::string_view batch_options;
};

/// The transform commands.
std::vector<JobCommandEntry> job_commands();

/// The program itself, with every command under it.
CommandEntry all_commands();

/// The options that every command takes.
void declare_general_options(OptionList& options, Invocation& invocation);

CommandEntry batch_command();
CommandEntry devices_command();
CommandEntry manual_command();
CommandEntry plan_command();
CommandEntry preset_command();
CommandEntry bench_command();

/// Runs a job on one input.
std::unique_ptr<Command> run_on_one_input(std::unique_ptr<JobCommand> job);

}  // namespace fftpipe
