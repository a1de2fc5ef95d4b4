// Runs a transform command on one input.
#include <unistd.h>

#include "command.hpp"
#include "fftpipe/error.hpp"
#include "io/output_file.hpp"
#include "pipeline/run/task_runner.hpp"

namespace fftpipe {
namespace {

class OneInput final : public Command {
public:
    explicit OneInput(std::unique_ptr<JobCommand> command) : command_(std::move(command)) {}

    void declare(OptionList& options) override {
        options.group("Operands");
        options.text("INPUT", "PATH", "Audio, .npy, text, raw, SigMF or a stream from -p [standard input]",
                     path_);
        options.group("Output");
        options.text("-o,--output", "PATH", "Its extension picks the format [standard output]",
                     command_->shared.output.path);
        options.flag("-p,--pipe", "Write a self-describing stream for the next fftpipe", stream_);
        command_->declare(options);
    }

    int run(const Invocation& invocation, Console& console) override {
        OutputOptions& output = command_->shared.output;
        if (stream_ && output.format) throw UsageError("-p and --to both name a format; leave one out");
        if (stream_) output.format = OutputFormat::stream;
        const Job job = command_->job();
        const bool on_terminal = is_standard_output(output.path) && isatty(STDOUT_FILENO) != 0;
        if (choose_format(job.options.output) == OutputFormat::csv && on_terminal) console.hide_progress();
        refuse_overwriting_input(files_read_for(path_), output.path);
        if (path_ == "-" && isatty(STDIN_FILENO) != 0) {
            console.note("no input was named, so reading numbers from the keyboard until Ctrl-D");
        }
        runner_ = std::make_unique<TaskRunner>(invocation.device);
        Task task = job.make_task(open_source(path_, job.options.input, console), job.options, console);
        runner_->run(task, pace_for(path_), console);
        return 0;
    }

private:
    const std::unique_ptr<JobCommand> command_;
    std::string path_ = "-";
    bool stream_ = false;
    std::unique_ptr<TaskRunner> runner_;
};

}  // namespace

std::unique_ptr<Command> run_on_one_input(std::unique_ptr<JobCommand> job) {
    return std::make_unique<OneInput>(std::move(job));
}

}  // namespace fftpipe
