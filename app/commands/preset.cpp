#include <spdlog/fmt/fmt.h>

#include "commands/command.hpp"
#include "commands/spectrogram/preset_choice.hpp"
#include "dsp/presets.hpp"
#include "io/bytes/output_file.hpp"

namespace fftpipe {
namespace {

class PresetCommand final : public Command {
    void declare(OptionList& options) override {
        options.hide({"device"});
        options.group("Operands");
        describe_preset(options, "NAME", "The preset to print, or a file to check [list them all]", name_);
    }

    int run(const Invocation&, Console&) override {
        OutputFile("-").write(name_.empty() ? list() : Preset(name_).text);
        return 0;
    }

    static std::string list() {
        std::string lines;
        for (const std::string& name : preset_names())
            lines += fmt::format("{:<12}{}\n", name, Preset(name).recipe.description);
        return lines;
    }

    std::string name_;
};

}  // namespace

CommandEntry preset_command() {
    return {{"preset",
             "List the models' front ends, or print one as a file to edit",
             {"fftpipe preset", "fftpipe preset nemo > mine.json"}},
            [] { return std::make_unique<PresetCommand>(); }};
}

}  // namespace fftpipe
