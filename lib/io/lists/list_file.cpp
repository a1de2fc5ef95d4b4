#include "io/lists/list_file.hpp"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <charconv>
#include <cmath>
#include <filesystem>

#include "core/printable.hpp"

namespace fftpipe::lists {
namespace {

constexpr std::size_t most_list_bytes = 1 << 30;
constexpr std::size_t longest_quotation = 80;

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

ListFile::ListFile(const std::string& path) : path_(path), input_(path) {
    if (input_.size() > most_list_bytes ||
        (rest_ = input_.peek(most_list_bytes + 1)).size() > most_list_bytes)
        input_.fail("the list is longer than 1 GiB. Split it");
    if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF"))
        input_.fail("the list is UTF-16. Pipe it through iconv -f UTF-16 -t UTF-8");
    if (rest_.starts_with("\x1F\x8B")) input_.fail("the list is compressed. Unpack it with gzip -d");
}

std::optional<std::string_view> ListFile::next_line(char separator) {
    while (!rest_.empty()) {
        std::string_view line = rest_.substr(0, rest_.find(separator));
        rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
        ++line_;
        // Lists that were joined have a mark on any line.
        if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
        if (separator == '\n' && line.ends_with('\r')) line.remove_suffix(1);
        if (!trimmed(line).empty()) return line;
    }
    return std::nullopt;
}

std::string ListFile::beside(const std::string& name) const {
    return std::filesystem::path(path_).parent_path() / name;
}

std::string ListFile::existing(const std::string& usual, const std::string& other) {
    const bool is_other =
        other != usual && access(usual.c_str(), F_OK) != 0 && access(other.c_str(), F_OK) == 0;
    const std::string& path = is_other ? other : usual;
    return path == "-" ? "./-" : path;
}

void ListFile::fail(std::string_view cause) const {
    input_.fail(fmt::format("line {}: {}", line_, cause));
}

void ListFile::check_path(std::string_view path) const {
    const std::string_view bare = trimmed(path);
    if (bare.empty()) fail("it names no audio file");
    if (bare.starts_with('|') || bare.ends_with('|')) {
        fail(fmt::format("\"{}\" is a shell command, and fftpipe runs none. Name the audio file itself",
                         printable(bare, longest_quotation)));
    }
    if (path.find('\0') != std::string_view::npos) fail("its path holds a null character");
}

void ListFile::check_new(const std::string& id) {
    const auto [earlier, is_new] = lines_of_ids_.emplace(id, line_);
    if (is_new) return;
    fail(fmt::format("the ID {} is a duplicate of that on line {}", printable(id, longest_quotation),
                     earlier->second));
}

void ListFile::check_id(const std::string& id) {
    const std::string bounded = '/' + id + '/';
    const auto has = [&](std::string_view part) { return bounded.find(part) != std::string::npos; };
    if (has("//") || has("/./") || has("/../") || has({"\0", 1})) {
        fail(fmt::format("the ID \"{}\" is no name for a file inside the output folder",
                         printable(id, longest_quotation)));
    }
    check_new(id);
}

std::optional<double> ListFile::seconds(std::string_view name, std::string_view text,
                                        bool may_be_open) const {
    text = trimmed(text);
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    const bool is_number = error == std::errc() && end == text.end() && std::isfinite(value);
    if (is_number && value >= 0) return value;
    if (is_number && may_be_open && value == -1) return std::nullopt;
    fail(fmt::format("the {} is \"{}\", and not a number of seconds from 0 on, such as 1.5", name,
                     printable(text, longest_quotation)));
}

}  // namespace fftpipe::lists
