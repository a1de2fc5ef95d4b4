#include "pipeline/batch/ledger.hpp"

#include <spdlog/fmt/fmt.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/ascii.hpp"
#include "io/draft_file.hpp"
#include "io/npy.hpp"

namespace fftpipe::batch {
namespace {

constexpr std::uint64_t most_warnings_shown = 20;
constexpr std::uint64_t most_notes_shown = 3;

/// The other file that belongs to one, or "".
std::string companion_of(const std::string& path) {
    const std::string lowered = lower_case(path);
    if (lowered.ends_with(".npy")) return parameter_file_of(path);
    const std::string stem = path.substr(0, path.size() - std::min<std::size_t>(path.size(), 4));
    if (lowered.ends_with(".sigmf-meta")) return stem + "data";
    return lowered.ends_with(".sigmf-data") ? stem + "meta" : "";
}

/// What the file system says of a file and its companion.
struct Stamp {
    explicit Stamp(const std::string& path) {
        for (const std::string& each : {path, companion_of(path)}) {
            struct stat status {};
            if (each.empty() || stat(each.c_str(), &status) != 0) return;
            if (!identity) identity = {status.st_dev, status.st_ino};
            bytes += status.st_size;
            modified +=
                fmt::format("{} {}.{} ", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
            changed += fmt::format("{}.{} ", status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
        }
    }

    std::optional<std::pair<dev_t, ino_t>> identity;  ///< none for a missing file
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
    std::map<std::pair<dev_t, ino_t>, std::size_t> inputs;
    for (File& file : files) {
        const Stamp stamp(file.input);
        if (stamp.identity) inputs[*stamp.identity] = items.size();
        items.push_back(
            {std::move(file), stamp.bytes, digest(options.recipe + stamp.modified + stamp.changed)});
    }
    if (access(options.folder.c_str(), F_OK) != 0) return items;
    for (const Item& item : items) {
        struct stat status {};
        if (stat(joined(options.folder, item.file.output).c_str(), &status) != 0) continue;
        if (const auto input = inputs.find({status.st_dev, status.st_ino}); input != inputs.end()) {
            throw UsageError(fmt::format("{}: this input would be replaced by an output. Choose another -o",
                                         items[input->second].file.input));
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
      items_(examine(find_files(options.inputs, folder_, output_extension), options)),
      manifest_(folder_, options.inputs.shard) {
    consult_manifests(options.resume);
    planned_.files = items_.size();
    for (const Item& item : items_) {
        planned_.skipped += item.finished ? 1 : 0;
        planned_.bytes += item.finished ? 0 : item.bytes;
    }
}

void Ledger::consult_manifests(bool resume) {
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
        if (!output.identity || item.finished) return;
        if (!is_about(record, item)) {
            other_owners[found->second] = record.absolute_input;
        } else if (record.written == digest(output.modified)) {
            owned[found->second] = true;
            item.finished =
                resume && record.status != Status::failed && record.fingerprint == item.fingerprint;
            if (item.finished) skipped.push_back(completed(item, std::move(record)));
        }
    });
    for (const auto& [index, owner] : other_owners) {
        if (owned[index]) continue;
        const File& file = items_[index].file;
        throw UsageError(fmt::format(
            "{} would replace {}, which was made from {}. Remove that output, or choose another -o",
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
    if (const Stamp output(output_path(item.file)); output.identity)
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
