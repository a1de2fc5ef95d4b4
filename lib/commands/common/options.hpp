// Settings as data. The checks, the parser, the help, the man page and the completions all read these
// descriptions.
#pragma once

#include <cctype>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace fftpipe {

/// Takes an option's value. It throws `UsageError` with the reason alone: the parser names the option.
using OptionSetter = std::function<void(const std::string&)>;

struct Option {
    /// As the caller spells them, with commas between. An operand has one, in capitals.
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
    /// Throws as `set` does if the value that is there is out of range.
    std::function<void()> check = [] {};

    bool is_operand() const { return std::isupper(names.front()) != 0; }
};

struct CountRange {
    std::uint64_t lowest = 1;
    std::uint64_t highest = std::uint64_t{1} << 53;
};

enum class Sign { any, not_negative, positive };

/// Sizes in bytes then stay far from overflow.
constexpr CountRange sample_counts{1, std::uint64_t{1} << 40};

/// These throw `UsageError`. Numbers may be in scientific notation, as in 2.048e6.
double parse_number(const std::string& text);
std::uint64_t parse_count(const std::string& text, CountRange range = {});
void require_count(double count, CountRange range);
void require_sign(double number, Sign sign);
void require_word(const std::string& word, const std::vector<std::string>& words);

/// The parts of a list such as "0,2".
std::vector<std::string> split_list(const std::string& text, char separator = ',');

/// Each `target` may be a `std::optional`, and must outlive the list. A name in lower case is a setting's,
/// and is spelled for the caller, as are those in backquotes in `help`.
class OptionList {
public:
    const std::deque<Option>& options() const { return options_; }
    /// Throws `UsageError` for the first value that is out of range.
    void check() const;

    /// The heading for the options that follow.
    void group(std::string heading) { group_ = std::move(heading); }

    Option& add(
        const std::string& name, const std::string& value_name, const std::string& help, OptionSetter set,
        std::function<void()> check = [] {});
    Option& flag(const std::string& name, const std::string& help, bool& target);

    template <typename Target>
    Option& text(const std::string& name, const std::string& value_name, const std::string& help,
                 Target& target) {
        return add(name, value_name, help, [&target](const std::string& value) { target = value; });
    }

    template <typename Target>
    Option& count(const std::string& name, const std::string& value_name, const std::string& help,
                  Target& target, CountRange range = {}) {
        return add(
            name, value_name, help,
            [&target, range](const std::string& value) { target = parse_count(value, range); },
            [&target, range] { require_count(std::optional(target).value_or(range.lowest), range); });
    }

    template <typename Target>
    Option& number(const std::string& name, const std::string& value_name, const std::string& help,
                   Target& target, Sign sign) {
        return add(
            name, value_name, help, [&target](const std::string& value) { target = parse_number(value); },
            [&target, sign] { require_sign(std::optional(target).value_or(1), sign); });
    }

    /// An empty target stands for the default.
    template <typename Target>
    Option& word(const std::string& name, const std::string& help, Target& target,
                 const std::vector<std::string>& words) {
        Option& option = add(
            name, alternatives(words), help,
            [&target, words](const std::string& value) {
                require_word(value, words);
                target = value;
            },
            [&target, words] {
                if (target != Target()) require_word(std::optional(target).value_or(""), words);
            });
        option.choices = words;
        return option;
    }

private:
    static std::string alternatives(const std::vector<std::string>& words);

    std::deque<Option> options_;
    std::string group_ = "Options";
};

}  // namespace fftpipe
