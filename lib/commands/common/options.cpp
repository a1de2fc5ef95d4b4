#include "option.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

std::optional<double> finite_number(const std::string& text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value)) return std::nullopt;
    return value;
}

}  // namespace

std::uint64_t parse_count(const std::string& text, CountRange range) {
    const std::optional<double> value = finite_number(text);
    if (!value || *value != std::floor(*value) || *value < static_cast<double>(range.lowest)) {
        throw UsageError(fmt::format("expected a whole number of {} or more", range.lowest));
    }
    if (*value > static_cast<double>(range.highest))
        throw UsageError(fmt::format("the limit is {}", range.highest));
    return static_cast<std::uint64_t>(*value);
}

double parse_number(const std::string& text, Sign sign) {
    const std::optional<double> value = finite_number(text);
    if (!value) throw UsageError("expected a number");
    if (sign == Sign::positive && *value <= 0) throw UsageError("expected a number above 0");
    if (sign == Sign::not_negative && *value < 0) throw UsageError("expected a number of 0 or more");
    return *value;
}

std::string as_option(std::string_view setting, std::string_view value) {
    if (setting == "output") setting = "o";
    if (setting == "to" && value == "stream") return "-p";
    std::string option = (setting.size() == 1 ? "-" : "--") + std::string(setting);
    std::ranges::replace(option, '_', '-');
    return value.empty() ? option : option + ' ' + std::string(value);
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

Option& OptionList::add(std::string names, std::string value_name, std::string help, OptionSetter set) {
    options_.push_back({std::move(names), std::move(value_name), std::move(help), std::move(set), group_});
    return options_.back();
}

Option& OptionList::flag(std::string names, std::string help, bool& target) {
    return add(std::move(names), "", std::move(help), [&target](const std::string&) { target = true; });
}

Option& OptionList::one_of(std::string names, std::string help, const std::vector<std::string>& words,
                           std::function<void(std::size_t)> pick) {
    const auto set = [words, pick = std::move(pick)](const std::string& value) {
        const auto found = std::find(words.begin(), words.end(), value);
        if (found == words.end()) throw UsageError(fmt::format("expected one of {}", fmt::join(words, ", ")));
        pick(found - words.begin());
    };
    Option& option = add(std::move(names), fmt::format("{}", fmt::join(words, "|")), std::move(help), set);
    option.choices = words;
    return option;
}

}  // namespace fftpipe
