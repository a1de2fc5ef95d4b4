#include "command.hpp"
#include "io/output_file.hpp"
#include "manual/outline.hpp"

namespace fftpipe {
namespace {

class ManualCommand final : public Command {
    using Writer = std::string (*)(const Outline&);

    void declare(OptionList& options) override {
        options.group("Operands");
        const Choices<Writer> writers{{"man", man_page},
                                      {"bash", bash_completions},
                                      {"zsh", zsh_completions},
                                      {"fish", fish_completions}};
        options.choice("FORMAT", "The man page, or completions for that shell", writer_, writers).required =
            true;
        options.text("-o,--output", "PATH", "Where to write it [standard output]", path_);
    }

    int run(const Invocation&, Console&) override {
        OutputFile file(path_);
        file.write(writer_(outline_of_program()));
        file.commit();
        return 0;
    }

    Writer writer_ = man_page;
    std::string path_;
};

}  // namespace

CommandEntry manual_command() {
    return {{"manual",
             "Write the man page or a shell's completions",
             {"fftpipe manual man | man -l -", "source <(fftpipe manual bash)"}},
            [] { return std::make_unique<ManualCommand>(); }};
}

}  // namespace fftpipe
