// Runs a transform command on one input.
#include <unistd.h>

#include "commands/command.hpp"
#include "io/bytes/signals.hpp"
#include "run/runner.hpp"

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
        options.text("-o,--output", "PATH", "Its extension picks the format [standard output]", output_);
        options.flag("-p,--pipe", "Write a self-describing stream for the next fftpipe", stream_);
        command_->declare(options);
    }

    int run(const Invocation& invocation, Console& console) override {
        if (stream_ && !command_->shared.to.empty())
            throw UsageError("-p and --to both name a format; leave one out");
        if (stream_) command_->shared.to = name_in(output_format_names, OutputFormat::stream);
        const Job job = command_->job();
        const FileDestination destination(output_);
        const OutputFormat format = job.definition().format_for(destination);
        if (format == OutputFormat::csv && destination.is_terminal()) console.hide_progress();
        const FileEntry input(path_);
        if (input.may_be_live() && (is_picture(format) || job.definition().measures))
            end_pipes_on_interrupt();
        if (path_ == "-" && isatty(STDIN_FILENO) != 0) {
            console.note("no input was named, so reading numbers from the keyboard until Ctrl-D");
        }
        if (job.definition().fills_terminal) console.hold_messages();
        runner_.emplace(invocation.device).run(job.definition(), input, destination, console);
        return 0;
    }

private:
    const std::unique_ptr<JobCommand> command_;
    std::string path_ = "-";
    std::string output_ = "-";
    bool stream_ = false;
    std::optional<Runner> runner_;
};

}  // namespace

std::unique_ptr<Command> run_on_one_input(std::unique_ptr<JobCommand> job) {
    return std::make_unique<OneInput>(std::move(job));
}

}  // namespace fftpipe
