#include "batch/record.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/names.hpp"
#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe::batch {
namespace {

using Json = nlohmann::json;

/// A line states the lowest version that reads it rightly. In version 1 an output has one line.
constexpr int single_version = 1;
constexpr int member_version = 2;

constexpr Names<Status, 3> status_names{
    {{"ok", Status::ok}, {"failed", Status::failed}, {"skipped", Status::skipped}}};

constexpr auto own_keys =
    std::to_array<std::string_view>({"version", "input", "output", "member", "member_index", "members",
                                     "packed_key", "status", "shape", "seconds", "rate", "error", "warnings",
                                     "absolute_input", "key", "recipe", "fingerprint", "written", "options"});

std::string dumped(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string number_or_null(std::optional<double> number) {
    return number ? fmt::format("{}", *number) : "null";
}

/// Each with a comma before it. A key that is also one of ours gets a prefix.
std::string listed_fields(const Segment& segment) {
    const Json fields = Json::parse(segment.fields);
    std::string text;
    for (const auto& field : fields.items()) {
        std::string key = field.key();
        if (std::ranges::count(own_keys, key) > 0) {
            while (fields.contains(key)) key.insert(0, "list_");
        }
        text += fmt::format(",{}:{}", dumped(key), dumped(field.value()));
    }
    return text;
}

std::string line_of(const Record& record, std::size_t index, std::size_t count) {
    std::string member;
    if (!record.member.empty())
        member = fmt::format(R"(,"member":{},"member_index":{},"members":{})", dumped(record.member), index,
                             count);
    if (record.packed_key) member += fmt::format(R"(,"packed_key":"{:016x}")", *record.packed_key);
    return fmt::format(
        R"({{"version":{},"input":{},"output":{}{},"status":"{}","shape":{},"seconds":{},"rate":{},"error":{},)"
        R"("warnings":{}{},"absolute_input":{},"key":"{:016x}","recipe":"{}","fingerprint":"{}","written":"{}"}})"
        "\n",
        member.empty() ? single_version : member_version, dumped(record.file.input),
        dumped(record.file.output), member, name_in(status_names, record.status),
        record.shape.empty() ? "null" : dumped(record.shape), number_or_null(record.seconds),
        number_or_null(record.rate), record.error.empty() ? "null" : dumped(record.error),
        dumped(record.warnings), record.file.segment ? listed_fields(*record.file.segment) : "",
        dumped(record.absolute_input), key_of(record), record.recipe, record.fingerprint, record.written);
}

template <typename Value>
std::optional<Value> value_at(const Json& json, const char* key) {
    const auto found = json.find(key);
    return found == json.end() || found->is_null() ? std::nullopt : std::optional(found->get<Value>());
}

OutputKey key_at(const Json& json, const char* name) {
    return std::strtoull(json.at(name).get<std::string>().c_str(), nullptr, 16);
}

Record record_from(const Json& json) {
    return {
        .file = {json.at("input"), json.at("output")},
        .member = json.value("member", ""),
        .packed_key = json.contains("packed_key") ? std::optional(key_at(json, "packed_key")) : std::nullopt,
        .absolute_input = json.at("absolute_input"),
        .status = value_named(status_names, json.at("status").get<std::string>()).value_or(Status::failed),
        .shape = value_at<std::vector<std::uint64_t>>(json, "shape").value_or(std::vector<std::uint64_t>()),
        .seconds = value_at<double>(json, "seconds"),
        .rate = value_at<double>(json, "rate"),
        .warnings = json.at("warnings"),
        .recipe = json.value("recipe", ""),
        .fingerprint = json.at("fingerprint"),
        .written = json.at("written")};
}

}  // namespace

OutputKey key_of(const Record& record) {
    return record.file.output.empty() ? ~record.packed_key.value_or(0) : stable_hash(record.file.output);
}

std::string lines_of(const std::vector<Record>& records) {
    std::string text;
    for (std::size_t index = 0; index < records.size(); ++index)
        text += line_of(records[index], index, records.size());
    return text;
}

std::optional<ParsedLine> parse_line(std::string& line, const std::string& path) try {
    const Json json = Json::parse(line);
    if (json.at("version").get<int>() > member_version)
        throw Error(path + ": a newer fftpipe wrote it. Update this one");
    ParsedLine parsed{record_from(json), key_at(json, "key"), json.value("member_index", std::uint64_t{0}),
                      json.value("members", std::uint64_t{1}),
                      json.value("options", std::vector<std::string>())};
    if (json.contains("options")) {
        auto in_order = nlohmann::ordered_json::parse(line);
        in_order.erase("options");
        line = in_order.dump();
    }
    return parsed;
} catch (const Json::exception&) {
    return std::nullopt;
}

bool may_begin_line(std::string_view text) {
    return std::ranges::any_of(std::array{single_version, member_version}, [&](int version) {
        const std::string start = fmt::format(R"({{"version":{},"input":)", version);
        return text.starts_with(start) || start.starts_with(text);
    });
}

void add_options(std::string& lines, const std::vector<std::string>& options) {
    lines.insert(lines.rfind('}', lines.find('\n')), R"(,"options":)" + dumped(options));
}

std::string as_recorded(const std::string& text) {
    return Json::parse(dumped(text));
}

}  // namespace fftpipe::batch
