#include "commands/common/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

double parse_number(const std::string& text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    if (parsed.ec != std::errc{} || parsed.ptr != end) throw UsageError("expected a number");
    return value;
}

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
    return options_.back();
}

Option& OptionList::flag(const std::string& name, const std::string& help, bool& target) {
    return add(name, "", help, [&target](const std::string&) { target = true; });
}

std::string OptionList::alternatives(const std::vector<std::string>& words) {
    return fmt::to_string(fmt::join(words, "|"));
}

}  // namespace fftpipe
