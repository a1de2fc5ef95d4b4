// Options as data. The parser, the help, the man page and the completions all read these descriptions.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace fftpipe {

/// Takes an option's value. It throws `UsageError` with the reason alone: the parser names the option.
using OptionSetter = std::function<void(const std::string&)>;

struct Option {
    /// "-o,--output", or one word without a dash for an operand.
    std::string names;
    /// Empty for a flag. PATH, FILE and DIR stand for paths.
    std::string value_name;
    std::string help;
    OptionSetter set;
    /// The heading that it is listed under.
    std::string group;
    /// The words to offer as its value.
    std::vector<std::string> choices;
    bool required = false;
    /// An operand that may come many times.
    bool repeats = false;

    bool is_operand() const { return !names.starts_with('-'); }
};

template <typename Item>
using Choices = std::vector<std::pair<std::string, Item>>;

struct CountRange {
    std::uint64_t lowest = 1;
    std::uint64_t highest = std::uint64_t{1} << 53;
};

enum class Sign { any, not_negative, positive };

/// Both take scientific notation, as in 2.048e6, and throw `UsageError`.
std::uint64_t parse_count(const std::string& text, CountRange range = {});
double parse_number(const std::string& text, Sign sign);

/// The option for a setting of the library: top_db is --top-db.
std::string as_option(std::string_view setting, std::string_view value);

/// The parts of a list such as "0,2".
std::vector<std::string> split_list(const std::string& text, char separator = ',');

/// Each `target` may be a `std::optional`, and must outlive the list.
class OptionList {
public:
    const std::deque<Option>& options() const { return options_; }

    /// The heading for the options that follow.
    void group(std::string heading) { group_ = std::move(heading); }

    Option& add(std::string names, std::string value_name, std::string help, OptionSetter set);

    Option& flag(std::string names, std::string help, bool& target);

    // NOLINTBEGIN(performance-unnecessary-value-param): it misses moves in templates
    template <typename Target>
    Option& text(std::string names, std::string value_name, std::string help, Target& target) {
        return add(std::move(names), std::move(value_name), std::move(help),
                   [&target](const std::string& value) { target = value; });
    }

    template <typename Target>
    Option& count(std::string names, std::string value_name, std::string help, Target& target,
                  CountRange range = {}) {
        return add(std::move(names), std::move(value_name), std::move(help),
                   [&target, range](const std::string& value) { target = parse_count(value, range); });
    }

    template <typename Target>
    Option& number(std::string names, std::string value_name, std::string help, Target& target, Sign sign) {
        return add(std::move(names), std::move(value_name), std::move(help),
                   [&target, sign](const std::string& value) { target = parse_number(value, sign); });
    }

    /// `choices` are pairs of a word and its meaning, such as `Choices` or `Names`.
    template <typename Target, typename Table>
    Option& choice(std::string names, std::string help, Target& target, Table choices) {
        std::vector<std::string> words;
        words.reserve(choices.size());
        for (const auto& each : choices) words.emplace_back(each.first);
        return one_of(
            std::move(names), std::move(help), words,
            [&target, choices = std::move(choices)](std::size_t index) { target = choices[index].second; });
    }
    // NOLINTEND(performance-unnecessary-value-param)

    /// `pick` gets the index of the word.
    Option& one_of(std::string names, std::string help, const std::vector<std::string>& words,
                   std::function<void(std::size_t)> pick);

private:
    std::deque<Option> options_;
    std::string group_ = "Options";
};

}  // namespace fftpipe
