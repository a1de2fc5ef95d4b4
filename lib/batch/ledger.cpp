#include "batch/ledger.hpp"

#include <spdlog/fmt/fmt.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/setting.hpp"
#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/draft_file.hpp"
#include "io/bytes/output_file.hpp"
#include "io/entry.hpp"

namespace fftpipe::batch {
namespace {

constexpr std::uint64_t most_warnings_shown = 20;
constexpr std::uint64_t most_notes_shown = 3;

/// It rises whenever the same options come to give other results, so that a resumed batch redoes its files.
constexpr std::string_view results_version = "2";

using FileIdentity = std::pair<dev_t, ino_t>;

/// What the file system says of a file and of those that are read with it.
struct Stamp {
    explicit Stamp(const std::string& path) {
        for (const std::string& each : FileEntry(path).files()) {
            struct stat status {};
            if (stat(each.c_str(), &status) != 0) {
                if (each == path) return;
                continue;
            }
            identities.emplace_back(status.st_dev, status.st_ino);
            bytes += status.st_size;
            modified +=
                fmt::format("{} {}.{} ", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
            changed += fmt::format("{}.{} ", status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
        }
    }

    bool exists() const { return !identities.empty(); }

    std::vector<FileIdentity> identities;
    std::uint64_t bytes = 0;
    std::string modified;
    /// Tools can set the time of modification back, but not this one.
    std::string changed;
};

std::string digest(const std::string& text) {
    return fmt::format("{:016x}", stable_hash(text));
}

std::vector<Item> examine(std::vector<File> files, const Options& options) {
    std::vector<Item> items;
    items.reserve(files.size());
    std::map<FileIdentity, std::string> inputs;
    std::vector<std::string> shared = options.shared_inputs;
    if (options.inputs.list) shared.push_back(*options.inputs.list);
    for (const std::string& path : shared) {
        for (const FileIdentity& identity : Stamp(path == "-" ? "/dev/stdin" : path).identities)
            inputs[identity] = path;
    }
    for (File& file : files) {
        const Stamp stamp(file.input);
        for (const FileIdentity& identity : stamp.identities) inputs[identity] = file.input;
        const std::string state =
            fmt::format("{} {}{}{}", results_version, options.recipe, stamp.modified, stamp.changed);
        items.push_back({std::move(file), stamp.bytes, digest(state), false, options.overwrite});
    }
    if (access(options.folder.c_str(), F_OK) != 0) return items;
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

}  // namespace

Ledger::Ledger(const Options& options, std::string_view output_extension, Observer& observer)
    : folder_(options.folder),
      observer_(observer),
      items_(examine(find_files(options.inputs, folder_, output_extension, options.resume), options)),
      manifest_(folder_, options.inputs.shard) {
    consult_manifests(options);
    planned_.files = items_.size();
    for (const Item& item : items_) {
        planned_.skipped += item.finished ? 1 : 0;
        planned_.bytes += item.finished ? 0 : item.bytes;
    }
}

void Ledger::consult_manifests(const Options& options) {
    std::unordered_map<OutputKey, std::size_t> index_of;
    for (std::size_t index = 0; index < items_.size(); ++index)
        index_of[stable_hash(items_[index].file.output)] = index;
    std::vector<Record> skipped;
    // A record speaks of the present output only if that has not changed since, or if nothing else does.
    std::map<std::size_t, std::string> other_owners;
    std::vector<bool> owned(items_.size());
    manifest_.read_folder([&](OutputKey key, Record&& record) {
        const auto found = index_of.find(key);
        if (found == index_of.end() || record.written.empty()) return;
        Item& item = items_[found->second];
        const Stamp output(output_path(item.file));
        if (!output.exists() || item.finished) return;
        item.may_replace = true;
        if (!is_about(record, item)) {
            other_owners[found->second] = record.absolute_input;
        } else if (record.written == digest(output.modified)) {
            owned[found->second] = true;
            item.finished =
                options.resume && record.status != Status::failed && record.fingerprint == item.fingerprint;
            if (item.finished) skipped.push_back(completed(item, std::move(record)));
        }
    });
    for (const auto& [index, owner] : other_owners) {
        if (owned[index] || options.overwrite) continue;
        const File& file = items_[index].file;
        throw UsageError(message(
            "{} would replace {}, which was made from {}. Choose another `output`, or give `overwrite`",
            file.input, output_path(file), owner));
    }
    for (Record& record : skipped) {
        record.status = Status::skipped;
        manifest_.restate(record);
        unlink(draft_name_of(output_path(record.file)).c_str());
    }
}

std::string Ledger::output_path(const File& file) const {
    return joined(folder_, file.output);
}

Record Ledger::completed(const Item& item, Record outcome) {
    outcome.file = item.file;
    outcome.absolute_input = absolute_path(item.file.input);
    outcome.fingerprint = item.fingerprint;
    return outcome;
}

void Ledger::advance(std::int64_t bytes, double signal_seconds) {
    bytes_done_ += bytes;
    signal_seconds_ += signal_seconds;
}

void Ledger::record(const Item& item, Record outcome) {
    const bool ok = outcome.status == Status::ok;
    ++(ok ? ok_ : failed_);
    if (!ok) observer_.failure(outcome.error);
    // After a failure, an earlier result stays this input's.
    if (const Stamp output(output_path(item.file)); output.exists() && (ok || item.may_replace))
        outcome.written = digest(output.modified);
    manifest_.add(completed(item, std::move(outcome)));
}

void Ledger::warn(const std::string& message) {
    const std::uint64_t earlier = warnings_++;
    if (earlier < most_warnings_shown) return observer_.warning(message);
    if (earlier == most_warnings_shown)
        observer_.note("further warnings go to the manifest only; -v shows them");
    observer_.detail("warning: " + message);
}

void Ledger::warn_once(const std::string& message) {
    const std::lock_guard lock(said_mutex_);
    if (said_.insert(message).second) warn(message);
}

void Ledger::note(const std::string& message) {
    notes_++ < most_notes_shown ? observer_.note(message) : observer_.detail(message);
}

Totals Ledger::totals() const {
    Totals totals = planned_;
    totals.ok = ok_;
    totals.failed = failed_;
    totals.warnings = warnings_;
    totals.bytes_done = bytes_done_;
    totals.signal_seconds = signal_seconds_;
    return totals;
}

}  // namespace fftpipe::batch
