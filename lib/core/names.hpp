// Tables that give the values of an enumeration their names in files and options.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fftpipe {

template <typename Enum, std::size_t Count>
using Names = std::array<std::pair<std::string_view, Enum>, Count>;

template <typename Enum, std::size_t Count>
constexpr std::optional<Enum> value_named(const Names<Enum, Count>& names, std::string_view name) {
    for (const auto& entry : names) {
        if (entry.first == name) return entry.second;
    }
    return std::nullopt;
}

template <typename Enum, std::size_t Count>
constexpr std::string_view name_in(const Names<Enum, Count>& names, Enum value) {
    for (const auto& entry : names) {
        if (entry.second == value) return entry.first;
    }
    return {};
}

template <typename Table>
std::vector<std::string> words_in(const Table& names) {
    std::vector<std::string> words;
    words.reserve(names.size());
    for (const auto& entry : names) words.emplace_back(entry.first);
    return words;
}

}  // namespace fftpipe
