// NeMo's manifests: an object a line, with `audio_filepath`, and optionally `offset`, `duration` and `id`.
#include <spdlog/fmt/fmt.h>

#include <nlohmann/json.hpp>

#include "core/limits.hpp"
#include "io/lists/list_file.hpp"

namespace fftpipe::lists {
namespace {

/// Writing JSON takes stack for each level.
constexpr std::size_t deepest_nesting = 100;

bool is_too_deep(const nlohmann::json& value, std::size_t levels_left) {
    if (!value.is_structured()) return false;
    return levels_left == 0 || std::any_of(value.begin(), value.end(), [&](const nlohmann::json& inner) {
               return is_too_deep(inner, levels_left - 1);
           });
}

nlohmann::json object_on(std::string_view line, const ListFile& list) {
    if (line.size() > limits::line_bytes) list.fail("it is longer than 4 MiB");
    nlohmann::json object;
    try {
        object = nlohmann::json::parse(line);
    } catch (const nlohmann::json::parse_error& error) {
        list.fail(fmt::format("it is not valid JSON in UTF-8, at byte {}. Each line must be a whole object",
                              error.byte));
    } catch (const nlohmann::json::out_of_range&) {
        list.fail("a number in it is too large");
    }
    if (!object.is_object()) list.fail("it is not a JSON object. Each line must be one");
    if (is_too_deep(object, deepest_nesting))
        list.fail(fmt::format("it is nested more than {} deep", deepest_nesting));
    return object;
}

/// A number and the same in quotes give the same. Null is as good as missing.
std::optional<std::string> text_at(const nlohmann::json& object, const char* key) {
    const auto value = object.find(key);
    if (value == object.end() || value->is_null()) return std::nullopt;
    return value->is_string() ? value->get<std::string>() : value->dump();
}

}  // namespace

std::vector<ListedInput> read_json_lines(ListFile& list) {
    std::vector<ListedInput> inputs;
    while (const auto line = list.next_line()) {
        nlohmann::json object = object_on(*line, list);
        const auto path = object.find("audio_filepath");
        if (path == object.end() || !path->is_string())
            list.fail("it needs the key audio_filepath, with the path of one file");
        Segment segment{.listed_path = *path};
        object.erase(path);
        list.check_path(segment.listed_path);
        if (const auto id = text_at(object, "id")) list.check_id(segment.id = *id);
        if (const auto offset = text_at(object, "offset")) segment.start = list.seconds("offset", *offset);
        if (const auto length = text_at(object, "duration"))
            segment.duration = list.seconds("duration", *length, true);
        segment.fields = object.dump();
        std::string found = ListFile::existing(list.beside(segment.listed_path), segment.listed_path);
        inputs.push_back({std::move(found), std::make_shared<Segment>(std::move(segment))});
    }
    return inputs;
}

}  // namespace fftpipe::lists
