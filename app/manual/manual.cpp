#include "commands/command.hpp"
#include "io/bytes/output_file.hpp"
#include "manual/outline.hpp"

namespace fftpipe {
namespace {

class ManualCommand final : public Command {
    static constexpr Names<std::string (*)(const Outline&), 4> writers{{{"man", man_page},
                                                                        {"bash", bash_completions},
                                                                        {"zsh", zsh_completions},
                                                                        {"fish", fish_completions}}};

    void declare(OptionList& options) override {
        options.hide({"device"});
        options.group("Operands");
        options.word("FORMAT", "The man page, or completions for that shell", format_, words_in(writers))
            .required = true;
        options.text("-o,--output", "PATH", "Where to write it [standard output]", path_);
    }

    int run(const Invocation&, Console&) override {
        OutputFile file(path_);
        file.write(value_named(writers, format_).value_or(man_page)(outline_of_program()));
        file.commit();
        return 0;
    }

    std::string format_;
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
