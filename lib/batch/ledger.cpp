#include "batch/ledger.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/setting.hpp"
#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/draft_file.hpp"

namespace fftpipe::batch {
namespace {

constexpr std::uint64_t most_warnings_shown = 20;
constexpr std::uint64_t most_notes_shown = 3;

}  // namespace

Ledger::Ledger(const Options& options, Observer& observer)
    : options_(options),
      recipe_(digest(options.recipe)),
      observer_(observer),
      items_(find_items(options)),
      manifest_(options, recipe_),
      packs_(options) {
    consult_manifests();
    planned_.files += items_.size();
    for (const Item& item : items_) {
        planned_.skipped += item.finished ? 1 : 0;
        planned_.bytes += item.finished ? 0 : item.bytes;
    }
}

void Ledger::consult_manifests() {
    std::unordered_map<OutputKey, Item*> by_key;
    for (Item& item : items_) by_key[stable_hash(item.file.output)] = &item;
    // A record speaks of the present output only if that has not changed since, or if nothing else does.
    std::map<const Item*, std::string> other_owners;
    std::set<const Item*> owned;
    std::optional<std::string> other_recipe;
    manifest_.read_folder([&](Account&& account) {
        const Record& first = account.records.front();
        if (!other_recipe && has_other_options(first)) other_recipe = first.recipe;
        if (options_.pack_bytes) return packs_.consider(std::move(account));
        const auto found = by_key.find(account.key);
        if (found == by_key.end() || first.written.empty() || found->second->finished) return;
        Item& item = *found->second;
        const Stamp output(output_path(item.file.output));
        if (!output.exists()) return;
        item.may_replace = true;
        if (!is_about(first, item)) {
            other_owners[&item] = first.absolute_input;
        } else if (first.written == output.as_written()) {
            owned.insert(&item);
            skip_if_finished(item, std::move(account));
        }
    });
    for (const auto& [item, owner] : other_owners) {
        if (owned.contains(item) || options_.overwrite) continue;
        throw UsageError(message(
            "{} would replace {}, which was made from {}. Choose another `output`, or give `overwrite`",
            item->file.input, output_path(item->file.output), owner));
    }
    if (options_.pack_bytes) packs_.settle(items_, manifest_);
    if (!other_recipe) return;
    const std::vector<std::string> words = manifest_.options_of(*other_recipe);
    warn(fmt::format(
        "{} holds results that were made with other options{}: {}. Those of this run's inputs are "
        "made again, and any others stay",
        options_.folder, words == options_.words ? ", or before a file that they name changed" : "",
        fmt::join(words, " ")));
}

void Ledger::skip_if_finished(Item& item, Account account) {
    std::vector<Record>& records = account.records;
    item.finished = options_.resume && account.is_whole && records.front().fingerprint == item.fingerprint &&
                    std::ranges::count(records, Status::failed, &Record::status) == 0;
    if (!item.finished) return;
    for (Record& record : records) {
        record = completed(std::move(record), item, options_);
        record.status = Status::skipped;
    }
    planned_.files += records.size() - 1;
    planned_.skipped += records.size() - 1;
    manifest_.restate(records);
    unlink(draft_name_of(output_path(item.file.output)).c_str());
}

bool Ledger::has_other_options(const Record& record) const {
    return !record.recipe.empty() && record.recipe != recipe_ && !record.written.empty() &&
           (record.status != Status::failed || !record.member.empty()) &&
           record.written == Stamp(output_path(record.file.output)).as_written();
}

void Ledger::advance(std::int64_t bytes, double signal_seconds) {
    bytes_done_ += bytes;
    signal_seconds_ += signal_seconds;
}

void Ledger::count(const Record& outcome) {
    const bool ok = outcome.status == Status::ok;
    ++(ok ? ok_ : failed_);
    if (!ok) observer_.failure(outcome.error);
}

void Ledger::record(const Item& item, std::vector<Record> outcomes, bool is_written) {
    const Stamp output(output_path(item.file.output));
    // After a failure, an earlier result stays this input's.
    const std::string written =
        output.exists() && (is_written || item.may_replace) ? output.as_written() : "";
    more_files_ += outcomes.size() - 1;
    for (Record& outcome : outcomes) {
        count(outcome);
        outcome = completed(std::move(outcome), item, options_);
        outcome.written = written;
    }
    manifest_.add(outcomes);
}

void Ledger::record_pack(const std::string& name, std::vector<Record> records) {
    const std::string written = name.empty() ? "" : Stamp(output_path(name)).as_written();
    for (Record& record : records) {
        record.file.output = name;
        record.written = written;
    }
    manifest_.add(records);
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
    totals.files += more_files_;
    totals.ok = ok_;
    totals.failed = failed_;
    totals.warnings = warnings_;
    totals.bytes_done = bytes_done_;
    totals.signal_seconds = signal_seconds_;
    return totals;
}

void Ledger::close() {
    packs_.remove_obsolete(manifest_);
    manifest_.close();
}

}  // namespace fftpipe::batch
