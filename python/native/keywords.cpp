#include "native/keywords.hpp"

#include "commands/command.hpp"

namespace fftpipe::python {
namespace {

std::unique_ptr<JobCommand> declared(const std::string& name, OptionList& options) {
    for (const JobCommandEntry& entry : job_commands()) {
        if (entry.text.name != name) continue;
        std::unique_ptr<JobCommand> command = entry.make();
        command->declare(options);
        return command;
    }
    throw UsageError("there is no command " + name);
}

}  // namespace

std::string spell_keyword(std::string_view setting) {
    const bool reserved = setting == "with" || setting == "pass" || setting == "from";
    return fmt::format("`{}{}`", setting, reserved ? "_" : "");
}

std::string keyword_of(const Option& option) {
    return option.names.substr(1, option.names.size() - 2);
}

std::map<std::string, std::string> summaries() {
    std::map<std::string, std::string> texts;
    for (const JobCommandEntry& entry : job_commands()) texts[entry.text.name] = entry.text.summary;
    return texts;
}

std::vector<Option> options_of(const std::string& command) {
    OptionList options;
    declared(command, options);
    std::vector<Option> descriptions(options.options().begin(), options.options().end());
    for (Option& option : descriptions) {
        option.set = nullptr;
        option.check = nullptr;
    }
    return descriptions;
}

Job parse_job(const std::string& command, const std::map<std::string, std::string>& values) {
    OptionList options;
    const std::unique_ptr<JobCommand> parsed = declared(command, options);
    for (const Option& option : options.options()) {
        if (const auto value = values.find(keyword_of(option)); value != values.end())
            option.take(value->second);
    }
    return parsed->job();
}

}  // namespace fftpipe::python
