#include "manual/outline.hpp"

namespace fftpipe {
namespace {

/// The setters would outlive what they set.
std::vector<Option> descriptions_of(const OptionList& list) {
    std::vector<Option> options(list.options().begin(), list.options().end());
    std::erase_if(options, [](const Option& option) { return option.hidden; });
    for (Option& option : options) {
        option.set = nullptr;
        option.check = nullptr;
    }
    return options;
}

void add_topics(const CommandEntry& entry, const std::string& path, std::vector<Topic>& topics) {
    Topic topic{.path = path, .text = entry.text};
    if (entry.make) {
        OptionList list;
        entry.make()->declare(list);
        topic.options = descriptions_of(list);
    }
    for (const CommandEntry& each : entry.subcommands) topic.subcommands.push_back(each.text);
    topics.push_back(topic);
    for (const CommandEntry& each : entry.subcommands) add_topics(each, path + " " + each.text.name, topics);
}

}  // namespace

std::vector<Option> Outline::dashed_options(const Topic& topic) const {
    std::vector<Option> options = topic.options;
    std::erase_if(options, [](const Option& option) { return option.is_operand(); });
    options.insert(options.end(), general_options.begin(), general_options.end());
    if (&topic == &topics.front()) options.push_back({.names = "--version", .help = "Print the version"});
    return options;
}

Outline outline_of_program() {
    Outline outline;
    add_topics(all_commands(), "fftpipe", outline.topics);
    OptionList list;
    Invocation invocation;
    declare_general_options(list, invocation);
    list.add("-h,--help", "", "Print a command's options and examples", nullptr);
    outline.general_options = descriptions_of(list);
    return outline;
}

bool takes_path(const Option& option) {
    const std::string& name = option.value_name;
    return name.starts_with("PATH") || name.starts_with("FILE") || name.starts_with("DIR");
}

std::string escaped(std::string_view text, std::string_view special, std::string_view escape) {
    std::string result;
    for (const char character : text) {
        if (special.find(character) != std::string_view::npos) result += escape;
        result += character;
    }
    return result;
}

}  // namespace fftpipe
