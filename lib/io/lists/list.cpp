#include "io/lists/list.hpp"

#include "io/bytes/extension.hpp"
#include "io/lists/list_file.hpp"

namespace fftpipe {
namespace {

/// With an object, or with an array of them, which gets a better message as JSON than as a path.
bool starts_as_json(std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    text = lists::trimmed(text);
    if (text.starts_with('[')) text = lists::trimmed(text.substr(1));
    return text.starts_with('{') && lists::trimmed(text.substr(1)).starts_with('"');
}

/// One a line, or as from `find -print0`.
std::vector<ListedInput> read_paths(lists::ListFile& list) {
    const char separator = list.rest().find('\0') == std::string_view::npos ? '\n' : '\0';
    std::vector<ListedInput> inputs;
    while (const auto line = list.next_line(separator))
        inputs.push_back({std::string(*line == "-" ? "./-" : *line)});
    return inputs;
}

}  // namespace

std::vector<ListedInput> read_list(const std::string& path) {
    lists::ListFile list(path);
    if (extension_of(path) == "scp") return lists::read_kaldi_folder(list);
    if (extension_of(path) == "jsonl" || starts_as_json(list.rest())) return lists::read_json_lines(list);
    return read_paths(list);
}

}  // namespace fftpipe
