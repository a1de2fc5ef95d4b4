#include "batch/items.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <unordered_map>

#include "batch/manifest.hpp"
#include "core/arithmetic.hpp"
#include "core/setting.hpp"
#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/destination.hpp"
#include "io/entry.hpp"

namespace fftpipe::batch {
namespace {

/// It rises whenever the same options come to give other results, so that a resumed batch redoes its files.
constexpr std::string_view results_version = "3";

using InputsByIdentity = std::map<std::pair<dev_t, ino_t>, std::string>;

/// What shapes an output besides the recipe and the input's bytes, and does not show in its name.
std::string particulars(const File& file, const Options& options) {
    if (file.is_tar())
        return fmt::format("{} {}", options.extension, fmt::join(options.inputs.extensions, ","));
    if (!file.segment) return "";
    return fmt::format("{} {} {}", file.segment->start.value_or(-1), file.segment->duration.value_or(-1),
                       options.pack_bytes ? file.segment->fields : "");
}

void share_bytes_of_recordings(std::vector<Item>& items) {
    std::unordered_map<std::string_view, std::uint64_t> segments;
    for (const Item& item : items) {
        if (item.file.segment) ++segments[item.file.input];
    }
    for (Item& item : items) {
        if (item.file.segment) item.bytes = ceil_div(item.bytes, segments[item.file.input]);
    }
}

void refuse_files_in_the_way(const std::vector<Item>& items, const InputsByIdentity& inputs,
                             const Options& options) {
    if (access(options.folder.c_str(), F_OK) != 0) return;
    // A killed batch may have left results unrecorded. Whether a file is one shows once it is made again.
    const bool ran_before = !manifests_in(options.folder).empty();
    for (const Item& item : items) {
        for (const std::string& output : files_written_for(joined(options.folder, item.file.output))) {
            struct stat status {};
            if (stat(output.c_str(), &status) != 0) continue;
            if (const auto input = inputs.find({status.st_dev, status.st_ino}); input != inputs.end()) {
                throw UsageError(message(
                    "{}: this input would be replaced by an output. Choose another `output`", input->second));
            }
            if (!ran_before && !options.overwrite) throw UsageError(foreign_file_fault(output));
        }
    }
}

}  // namespace

Stamp::Stamp(const std::string& path) {
    for (const std::string& each : FileEntry(path).files()) {
        struct stat status {};
        if (stat(each.c_str(), &status) != 0) {
            if (each == path) return;
            continue;
        }
        identities.emplace_back(status.st_dev, status.st_ino);
        bytes += status.st_size;
        modified += fmt::format("{} {}.{} ", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        changed += fmt::format("{}.{} ", status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    }
}

std::string Stamp::as_written() const {
    return digest(modified);
}

std::string digest(const std::string& text) {
    return fmt::format("{:016x}", stable_hash(text));
}

std::vector<Item> find_items(const Options& options) {
    std::vector<File> files = find_files(options);
    std::vector<Item> items;
    items.reserve(files.size());
    InputsByIdentity inputs;
    std::vector<std::string> shared = options.shared_inputs;
    if (options.inputs.list) shared.push_back(*options.inputs.list);
    for (const std::string& path : shared) {
        for (const auto& identity : Stamp(path == "-" ? "/dev/stdin" : path).identities)
            inputs[identity] = path;
    }
    const std::uint64_t of_recipe = stable_hash(fmt::format("{} {}", results_version, options.recipe));
    for (File& file : files) {
        const Stamp stamp(file.input);
        for (const auto& identity : stamp.identities) inputs[identity] = file.input;
        const std::uint64_t state =
            stable_hash(stamp.modified + stamp.changed + particulars(file, options), of_recipe);
        items.push_back(
            {std::move(file), stamp.bytes, fmt::format("{:016x}", state), false, options.overwrite});
    }
    share_bytes_of_recordings(items);
    if (!options.pack_bytes) refuse_files_in_the_way(items, inputs, options);
    return items;
}

bool is_about(const Record& record, const Item& item) {
    const std::string path = absolute_path(item.file.input);
    if (record.absolute_input == path || record.absolute_input == as_recorded(path)) return true;
    // It may have another name now, or have moved with its folder.
    std::error_code ignored;
    if (!std::filesystem::exists(record.absolute_input, ignored))
        return record.fingerprint == item.fingerprint;
    return std::filesystem::equivalent(record.absolute_input, path, ignored);
}

Record completed(Record outcome, const Item& item, const Options& options) {
    outcome.file = item.file;
    outcome.absolute_input = absolute_path(item.file.input);
    outcome.recipe = digest(options.recipe);
    outcome.fingerprint = item.fingerprint;
    return outcome;
}

}  // namespace fftpipe::batch
