#include "batch/manifest.hpp"

#include <fcntl.h>
#include <spdlog/fmt/fmt.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>
#include <tuple>

#include "core/names.hpp"
#include "core/setting.hpp"
#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/output_file.hpp"

namespace fftpipe::batch {
namespace {

using Json = nlohmann::json;

constexpr int manifest_version = 1;
constexpr Names<Status, 3> status_names{
    {{"ok", Status::ok}, {"failed", Status::failed}, {"skipped", Status::skipped}}};

std::string dumped(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string line_of(const Record& record) {
    return fmt::format(
        R"({{"version":{},"input":{},"output":{},"status":"{}","shape":{},"error":{},"warnings":{},)"
        R"("absolute_input":{},"key":"{:016x}","fingerprint":"{}","written":"{}"}})"
        "\n",
        manifest_version, dumped(record.file.input), dumped(record.file.output),
        name_in(status_names, record.status), record.shape.empty() ? "null" : dumped(record.shape),
        record.error.empty() ? "null" : dumped(record.error), dumped(record.warnings),
        dumped(record.absolute_input), stable_hash(record.file.output), record.fingerprint, record.written);
}

Record record_from(const Json& json) {
    return {
        .file = {json.at("input"), json.at("output")},
        .absolute_input = json.at("absolute_input"),
        .status = value_named(status_names, json.at("status").get<std::string>()).value_or(Status::failed),
        .shape = json.at("shape").is_null() ? std::vector<std::uint64_t>()
                                            : json.at("shape").get<std::vector<std::uint64_t>>(),
        .warnings = json.at("warnings"),
        .fingerprint = json.at("fingerprint"),
        .written = json.at("written")};
}

Descriptor open_locked(const std::string& path) {
    // A batch that was just killed holds its lock until the system has torn it down.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (true) {
        Descriptor file(open(path.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0666));
        if (file.get() < 0) throw_system_error(path);
        // Some cluster file systems have no locks, and go without.
        while (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            if (std::chrono::steady_clock::now() > deadline) {
                throw Error(
                    path +
                    spelled(
                        ": another batch is writing it. Wait for that one, or give each its own `shard`"));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        // The last holder may have just replaced the file.
        struct stat status {};
        if (fstat(file.get(), &status) != 0 || status.st_nlink > 0) return file;
    }
}

}  // namespace

std::string as_recorded(const std::string& text) {
    return Json::parse(dumped(text));
}

std::vector<std::string> manifests_in(const std::string& folder) {
    std::vector<std::string> paths;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        const std::string name = entry.path().filename();
        const bool of_a_shard = name.starts_with("manifest-") && name.find("-of-") != std::string::npos &&
                                name.ends_with(".jsonl");
        if (name == "manifest.jsonl" || of_a_shard) paths.push_back(entry.path());
    }
    return paths;
}

std::uint64_t read_manifest(const std::string& path,
                            const std::function<void(OutputKey, Record&&, const std::string& line)>& visit) {
    constexpr std::string_view line_start = R"({"version":1,"input":)";
    std::ifstream stream(path);
    if (!stream) throw_system_error(path);
    std::uint64_t bytes = 0;
    std::string text;
    for (std::uint64_t number = 1; std::getline(stream, text); ++number) {
        // A last line of ours without its line feed is being written, or was cut off.
        if (stream.eof() &&
            (text.starts_with(line_start) || line_start.starts_with(text) || text.front() == '\0'))
            break;
        if (!stream.eof()) bytes += text.size() + 1;
        if (text.empty()) continue;
        OutputKey key = 0;
        Record record;
        try {
            const Json json = Json::parse(text);
            if (json.at("version").get<int>() > manifest_version)
                throw Error(path + ": a newer fftpipe wrote it. Update this one");
            key = std::strtoull(json.at("key").get<std::string>().c_str(), nullptr, 16);
            record = record_from(json);
        } catch (const Json::exception&) {
            throw Error(message("{}: line {} is not one of fftpipe's. Remove it, or choose another `output`",
                                path, number));
        }
        visit(key, std::move(record), text);
    }
    return bytes;
}

Manifest::Manifest(std::string folder, const std::optional<Shard>& shard) : folder_(std::move(folder)) {
    const std::string name =
        shard ? fmt::format("manifest-{}-of-{}.jsonl", shard->index, shard->count) : "manifest.jsonl";
    path_ = std::filesystem::path(folder_) / name;
    create_folders(folder_);
    file_ = open_locked(path_);
}

void Manifest::read_folder(const std::function<void(OutputKey, Record&&)>& visit) {
    for (const std::string& path : manifests_in(folder_)) {
        const std::uint64_t bytes =
            read_manifest(path, [&](OutputKey key, Record&& record, const std::string& line) {
                if (path == path_) lines_[key] = {record.file.output, line + '\n'};
                visit(key, std::move(record));
            });
        if (path == path_) size_ = bytes;
    }
    if (ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) throw_system_error(path_);
}

void Manifest::add(const Record& record) {
    Line line{record.file.output, line_of(record)};
    const std::lock_guard lock(mutex_);
    for (std::string_view rest = line.text; !rest.empty();) {
        const ssize_t count = write(file_.get(), rest.data(), rest.size());
        if (count >= 0) {
            rest.remove_prefix(count);
        } else if (const int cause = errno; cause != EINTR) {
            std::ignore = ftruncate(file_.get(), static_cast<off_t>(size_));
            errno = cause;
            throw_system_error(path_ + ": cannot write");
        }
    }
    size_ += line.text.size();
    lines_[stable_hash(record.file.output)] = std::move(line);
}

void Manifest::restate(const Record& record) {
    lines_[stable_hash(record.file.output)] = {record.file.output, line_of(record)};
}

void Manifest::close() {
    constexpr std::size_t block_bytes = 256 << 10;
    std::vector<const Line*> sorted;
    sorted.reserve(lines_.size());
    for (const auto& entry : lines_) sorted.push_back(&entry.second);
    std::ranges::sort(sorted, {}, &Line::output);
    OutputFile file(path_);
    std::string block;
    for (const Line* line : sorted) {
        block += line->text;
        if (block.size() < block_bytes) continue;
        file.write(block);
        block.clear();
    }
    file.write(block);
    file.commit();
}

}  // namespace fftpipe::batch
