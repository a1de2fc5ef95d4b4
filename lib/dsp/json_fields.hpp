#pragma once

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/ascii.hpp"
#include "core/names.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

/// Reads a JSON object strictly: a key that nobody asks for is an error. A `target` keeps its value where
/// its key is missing or null. All methods throw `UsageError`, with the key's path.
class JsonFields {
public:
    /// Has `visit` ask for the keys of `object`.
    template <typename Visit>
    static void read(const nlohmann::json& object, const std::string& path, const Visit& visit) {
        if (!object.is_object())
            throw UsageError(
                fmt::format("{} must be an object", path.empty() ? "the file" : '"' + path + '"'));
        JsonFields fields(object, path.empty() ? path : path + '.');
        visit(fields);
        for (const auto& item : object.items()) {
            if (std::ranges::find(fields.known_, item.key()) != fields.known_.end()) continue;
            fields.fail(item.key(),
                        fmt::format("is unknown; the keys there are {}", fmt::join(fields.known_, ", ")));
        }
    }

    template <typename Visit>
    void object(const char* key, const Visit& visit) {
        if (const auto* value = find(key)) read(*value, prefix_ + key, visit);
    }

    template <typename Target>
    void number(const char* key, Target& target, double lowest, double highest) {
        if (const auto value = number_within(key, lowest, highest, false)) target = *value;
    }

    template <typename Target>
    void count(const char* key, Target& target, double lowest, double highest) {
        if (const auto value = number_within(key, lowest, highest, true))
            target = static_cast<std::uint32_t>(*value);
    }

    void flag(const char* key, bool& target) {
        const auto* value = find(key);
        if (value != nullptr && !value->is_boolean()) fail(key, "must be true or false");
        if (value != nullptr) target = value->get<bool>();
    }

    std::optional<std::string> text(const char* key) {
        const auto* value = find(key);
        if (value == nullptr) return std::nullopt;
        if (!value->is_string()) fail(key, "must be text in quotes");
        return value->get<std::string>();
    }

    /// In lower case.
    std::optional<std::string> name(const char* key) {
        const std::optional<std::string> given = text(key);
        return given ? std::optional(lower_case(*given)) : std::nullopt;
    }

    template <typename Target, typename Table>
    void word(const char* key, Target& target, const Table& names) {
        const std::optional<std::string> given = name(key);
        if (!given) return;
        const auto value = value_named(names, *given);
        if (!value) fail(key, fmt::format("must be one of {}", fmt::join(words_in(names), ", ")));
        target = *value;
    }

    [[noreturn]] void fail(std::string_view key, std::string_view cause) const {
        throw UsageError(fmt::format("\"{}{:.60}\" {}", prefix_, key, cause));
    }

private:
    JsonFields(const nlohmann::json& object, std::string prefix)
        : object_(object), prefix_(std::move(prefix)) {}

    const nlohmann::json* find(const char* key) {
        known_.emplace_back(key);
        const auto found = object_.find(key);
        return found == object_.end() || found->is_null() ? nullptr : &*found;
    }

    std::optional<double> number_within(const char* key, double lowest, double highest, bool whole) {
        const auto* value = find(key);
        if (value == nullptr) return std::nullopt;
        const double number = value->is_number() ? value->get<double>() : NAN;
        if (number >= lowest && number <= highest && (!whole || number == std::floor(number))) return number;
        fail(key, fmt::format("must be a {}number from {} to {}", whole ? "whole " : "", lowest, highest));
    }

    const nlohmann::json& object_;
    const std::string prefix_;
    std::vector<std::string_view> known_;
};

}  // namespace fftpipe
