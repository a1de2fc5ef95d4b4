// Settings as data. The checks, the parser, the help, the man page and the completions all read these
// descriptions.
#pragma once

#include <cctype>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "commands/common/quantities.hpp"
#include "core/ascii.hpp"

namespace fftpipe {

/// Takes an option's value. It throws `UsageError` with the reason alone.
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
    /// It is understood, but of no use to this command, so the help and the manual leave it out.
    bool hidden = false;
    /// Throws as `set` does if the value that is there is out of range, and puts a name into lower case.
    std::function<void()> check = [] {};

    /// What `set` takes, for a language with types. A number may also be written with a unit.
    enum class Type { other, text, count, number } type = Type::other;

    /// Sets and checks a value. A `UsageError` names the option and the value.
    void take(const std::string& value) const;
    bool is_operand() const { return std::isupper(names.front()) != 0; }
};

struct CountRange {
    std::uint64_t lowest = 1;
    std::uint64_t highest = std::uint64_t{1} << 53;
};

enum class Sign { any, not_negative, positive };

/// Sizes in bytes then stay far from overflow.
constexpr CountRange sample_counts{1, std::uint64_t{1} << 40};

/// These throw `UsageError`.
std::uint64_t parse_count(const std::string& text, CountRange range = {});
void require_count(double count, CountRange range);
void require_sign(double number, Sign sign);
void require_word(const std::string& word, const std::vector<std::string>& words);

/// Names take any letter case.
inline void fold_case(std::string& name) {
    name = lower_case(name);
}

inline void fold_case(std::optional<std::string>& name) {
    if (name) fold_case(*name);
}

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
    /// Hides these settings, whether they have been added or are still to come.
    void hide(const std::vector<std::string>& names);
    /// Hides those that have been added under this heading.
    void hide_group(const std::string& heading);
    /// The help offers only these of a setting's words, whether it has been added or is still to come.
    void offer(const std::string& name, const std::vector<std::string>& words);

    Option& add(
        const std::string& name, const std::string& value_name, const std::string& help, OptionSetter set,
        std::function<void()> check = [] {});
    Option& flag(const std::string& name, const std::string& help, bool& target);

    template <typename Target>
    Option& text(const std::string& name, const std::string& value_name, const std::string& help,
                 Target& target) {
        return typed(Option::Type::text,
                     add(name, value_name, help, [&target](const std::string& value) { target = value; }));
    }

    template <typename Target>
    Option& count(const std::string& name, const std::string& value_name, const std::string& help,
                  Target& target, CountRange range = {}) {
        return typed(
            Option::Type::count,
            add(
                name, value_name, help,
                [&target, range](const std::string& value) { target = parse_count(value, range); },
                [&target, range] { require_count(std::optional(target).value_or(range.lowest), range); }));
    }

    /// A count of samples, or a time such as 25ms, which goes to `seconds`.
    Option& samples(const std::string& name, const std::string& help, std::optional<std::uint64_t>& target,
                    std::optional<double>& seconds, CountRange range);

    /// With the `value_name` HZ or S, it takes the spellings of hertz or of seconds.
    template <typename Target>
    Option& number(const std::string& name, const std::string& value_name, const std::string& help,
                   Target& target, Sign sign) {
        const auto parse = value_name == "HZ"  ? parse_hertz
                           : value_name == "S" ? parse_seconds
                                               : parse_number;
        return typed(
            Option::Type::number,
            add(
                name, value_name, help, [&target, parse](const std::string& value) { target = parse(value); },
                [&target, sign] { require_sign(std::optional(target).value_or(1), sign); }));
    }

    /// An empty target stands for the default.
    template <typename Target>
    Option& word(const std::string& name, const std::string& help, Target& target,
                 const std::vector<std::string>& words) {
        Option& option = add(
            name, alternatives(words), help,
            [&target, words](const std::string& value) {
                require_word(lower_case(value), words);
                target = lower_case(value);
            },
            [&target, words] {
                fold_case(target);
                if (target != Target()) require_word(std::optional(target).value_or(""), words);
            });
        option.choices = words;
        if (const auto offered = offered_.find(name); offered != offered_.end()) offer(name, offered->second);
        return option;
    }

private:
    static Option& typed(Option::Type type, Option& option) {
        option.type = type;
        return option;
    }
    static std::string alternatives(const std::vector<std::string>& words);

    std::deque<Option> options_;
    std::string group_ = "Options";
    std::set<std::string> hidden_;
    std::map<std::string, std::vector<std::string>> offered_;
};

}  // namespace fftpipe
