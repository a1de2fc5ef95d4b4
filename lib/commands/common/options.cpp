#include "commands/common/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

std::uint64_t parse_count(const std::string& text, CountRange range) {
    const double value = parse_number(text);
    require_count(value, range);
    return static_cast<std::uint64_t>(value);
}

void require_count(double count, CountRange range) {
    if (count != std::floor(count) || count < static_cast<double>(range.lowest))
        throw UsageError(fmt::format("expected a whole number of {} or more", range.lowest));
    if (count > static_cast<double>(range.highest))
        throw UsageError(fmt::format("the limit is {}", range.highest));
}

void require_sign(double number, Sign sign) {
    if (!std::isfinite(number)) throw UsageError("expected a number");
    if (sign == Sign::positive && number <= 0) throw UsageError("expected a number above 0");
    if (sign == Sign::not_negative && number < 0) throw UsageError("expected a number of 0 or more");
}

void require_word(const std::string& word, const std::vector<std::string>& words) {
    if (std::ranges::count(words, word) == 0)
        throw UsageError(fmt::format("expected one of {}", fmt::join(words, ", ")));
}

std::vector<std::string> split_list(const std::string& text, char separator) {
    std::vector<std::string> parts(1);
    for (const char letter : text) {
        if (letter == separator) {
            parts.emplace_back();
        } else {
            parts.back() += letter;
        }
    }
    return parts;
}

void Option::take(const std::string& value) const {
    try {
        set(value);
        check();
    } catch (const UsageError& error) {
        throw UsageError(split_list(names).back() + " " + value + ": " + error.what());
    }
}

void OptionList::check() const {
    for (const Option& option : options_) {
        try {
            option.check();
        } catch (const UsageError& error) {
            throw UsageError(option.names + ": " + error.what());
        }
    }
}

Option& OptionList::add(const std::string& name, const std::string& value_name, const std::string& help,
                        OptionSetter set, std::function<void()> check) {
    options_.push_back({.names = std::islower(name.front()) != 0 ? setting(name) : name,
                        .value_name = value_name,
                        .help = spelled(help),
                        .set = std::move(set),
                        .group = group_,
                        .check = std::move(check)});
    options_.back().hidden = hidden_.contains(options_.back().names);
    return options_.back();
}

void OptionList::hide(const std::vector<std::string>& names) {
    for (const std::string& name : names) hidden_.insert(setting(name));
    for (Option& option : options_) option.hidden = hidden_.contains(option.names);
}

void OptionList::hide_group(const std::string& heading) {
    for (Option& option : options_) {
        if (option.group == heading) hidden_.insert(option.names);
    }
    hide({});
}

void OptionList::offer(const std::string& name, const std::vector<std::string>& words) {
    offered_.emplace(name, words);
    for (Option& option : options_) {
        if (option.names != setting(name)) continue;
        option.value_name = alternatives(words);
        option.choices = words;
    }
}

Option& OptionList::samples(const std::string& name, const std::string& help,
                            std::optional<std::uint64_t>& target, std::optional<double>& seconds,
                            CountRange range) {
    const auto set = [&target, &seconds, range](const std::string& value) {
        if (is_time(value)) {
            seconds = parse_seconds(value);
        } else {
            target = parse_count(value, range);
        }
    };
    const auto check = [&target, &seconds, range] {
        if (target && seconds) throw UsageError("give it in samples or in seconds, not in both");
        require_count(static_cast<double>(target.value_or(range.lowest)), range);
        require_sign(seconds.value_or(1), Sign::positive);
    };
    return typed(Option::Type::count, add(name, "N", help, set, check));
}

Option& OptionList::flag(const std::string& name, const std::string& help, bool& target) {
    return add(name, "", help, [&target](const std::string&) { target = true; });
}

std::string OptionList::alternatives(const std::vector<std::string>& words) {
    return fmt::to_string(fmt::join(words, "|"));
}

}  // namespace fftpipe
