// Each script finds the topic by following the words typed so far, and then offers what that topic takes.
#include <algorithm>

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include "manual/outline.hpp"

namespace fftpipe {
namespace {

/// For a POSIX shell or fish.
std::string single_quoted(std::string_view text) {
    return fmt::format("'{}'", escaped(text, "'", "'\\'"));
}

std::string quoted_paths(const Outline& outline, std::string_view separator) {
    std::vector<std::string> paths;
    paths.reserve(outline.topics.size());
    for (const Topic& topic : outline.topics) paths.push_back(single_quoted(topic.path));
    return fmt::to_string(fmt::join(paths, separator));
}

bool takes_files(const Topic& topic) {
    return std::any_of(topic.options.begin(), topic.options.end(),
                       [](const Option& option) { return option.is_operand() && takes_path(option); });
}

/// The words that may follow a topic besides its options.
std::vector<CommandText> words_after(const Topic& topic) {
    std::vector<CommandText> words = topic.subcommands;
    for (const Option& option : topic.options) {
        if (!option.is_operand()) continue;
        for (const std::string& choice : option.choices) words.push_back({choice, option.help});
    }
    return words;
}

std::string bash_topic(const Outline& outline, const Topic& topic) {
    std::string values;
    std::vector<std::string> names, words;
    for (const Option& option : outline.dashed_options(topic)) {
        const std::vector<std::string> spellings = split_list(option.names);
        names.insert(names.end(), spellings.begin(), spellings.end());
        if (option.value_name.empty()) continue;
        const std::string offer =
            takes_path(option) ? "files=1" : fmt::format("words='{}'", fmt::join(option.choices, " "));
        values += fmt::format("        {}) {} ;;\n", fmt::join(spellings, "|"), offer);
    }
    for (const CommandText& word : words_after(topic)) words.push_back(word.name);
    return fmt::format(R"(    '{}')
        case $previous in
{}        *) if [[ $current == -* ]]; then words='{}'; else words='{}' files={}; fi ;;
        esac ;;
)",
                       topic.path, values, fmt::join(names, " "), fmt::join(words, " "),
                       takes_files(topic) ? "1" : "");
}

std::string zsh_topic(const Outline& outline, const Topic& topic) {
    std::vector<std::string> specs;
    for (const Option& option : outline.dashed_options(topic)) {
        const std::string action = takes_path(option) ? "_files"
                                   : option.choices.empty()
                                       ? " "
                                       : fmt::format("({})", fmt::join(option.choices, " "));
        const std::string value =
            option.value_name.empty()
                ? ""
                : fmt::format(":{}:{}", escaped(option.value_name, ":"), escaped(action, ":"));
        for (const std::string& name : split_list(option.names)) {
            const char* joint = value.empty() ? "" : name.starts_with("--") ? "=" : "+";
            specs.push_back(
                single_quoted(fmt::format("{}{}[{}]{}", name, joint, escaped(option.help, "[]\\"), value)));
        }
    }
    std::string words;
    for (const CommandText& word : words_after(topic))
        words += fmt::format("{}\\:\"{}\" ", word.name, escaped(word.summary, "\"$`:\\"));
    if (!words.empty()) specs.push_back(single_quoted(fmt::format("1:word:(({}))", words)));
    if (takes_files(topic)) specs.emplace_back("'*:file:_files'");
    return fmt::format("'{}')\n    _arguments \\\n        {} ;;\n", topic.path,
                       fmt::join(specs, " \\\n        "));
}

std::string fish_topic(const Outline& outline, const Topic& topic) {
    const std::string start = fmt::format("complete -c fftpipe -n '__fftpipe_topic_is \"{}\"'", topic.path);
    std::string lines = takes_files(topic) ? "" : start + " -f\n";
    for (const CommandText& word : words_after(topic)) {
        lines += fmt::format("{} -a {} -d {}\n", start, word.name, single_quoted(word.summary));
    }
    for (const Option& option : outline.dashed_options(topic)) {
        lines += start;
        for (const std::string& name : split_list(option.names)) {
            lines += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
        }
        if (!option.value_name.empty())
            lines += takes_path(option) ? " -rF" : fmt::format(" -xa '{}'", fmt::join(option.choices, " "));
        lines += fmt::format(" -d {}\n", single_quoted(option.help));
    }
    return lines;
}

std::string for_each_topic(const Outline& outline, std::string (*describe)(const Outline&, const Topic&)) {
    std::string text;
    for (const Topic& topic : outline.topics) text += describe(outline, topic);
    return text;
}

}  // namespace

std::string bash_completions(const Outline& outline) {
    return fmt::format(R"(_fftpipe() {{
    local current=$2 previous=$3 topic=fftpipe word words= files=
    [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD-2]}}
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        case "$topic $word" in {}) topic+=" $word" ;; esac
    done
    case $topic in
{}    esac
    COMPREPLY=($(compgen -W "$words" -- "$current"))
    if [[ $files ]]; then compopt -o default; fi
}}
complete -F _fftpipe fftpipe
)",
                       quoted_paths(outline, "|"), for_each_topic(outline, bash_topic));
}

std::string zsh_completions(const Outline& outline) {
    return fmt::format(R"(#compdef fftpipe
local topic=fftpipe word
local -i position=1 start=1
for word in "${{(@)words[2,CURRENT-1]}}"; do
    (( position++ ))
    case "$topic $word" in {}) topic+=" $word"; start=position ;; esac
done
shift $(( start - 1 )) words
(( CURRENT -= start - 1 ))
case $topic in
{}esac
)",
                       quoted_paths(outline, "|"), for_each_topic(outline, zsh_topic));
}

std::string fish_completions(const Outline& outline) {
    return fmt::format(R"(function __fftpipe_topic_is
    set -l topic fftpipe
    for word in (commandline -opc)[2..]
        contains -- "$topic $word" {}; and set topic "$topic $word"
    end
    test $topic = $argv[1]
end
{})",
                       quoted_paths(outline, " "), for_each_topic(outline, fish_topic));
}

}  // namespace fftpipe
