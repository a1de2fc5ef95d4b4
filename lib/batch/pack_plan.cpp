#include "batch/pack_plan.hpp"

#include <spdlog/fmt/fmt.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "core/setting.hpp"
#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/output_file.hpp"

namespace fftpipe::batch {
namespace {

bool is_pack_name(std::string_view name) {
    return name.starts_with("pack-") && name.ends_with(".tar");
}

/// What precedes a pack's number.
std::string prefix_of(const std::string& name) {
    return name.substr(0, name.rfind('-') + 1);
}

/// What the prefixes of all shards of one batch end in.
std::string shard_count_in(const std::string& prefix) {
    return prefix.substr(std::min(prefix.find("-of-"), prefix.size()));
}

}  // namespace

PackPlan::PackPlan(const Options& options)
    : options_(options),
      prefix_(options.inputs.shard
                  ? fmt::format("pack-{}-of-{}-", options.inputs.shard->index, options.inputs.shard->count)
                  : "pack-") {}

void PackPlan::consider(Account account) {
    const std::string name = account.records.front().file.output;
    if (!is_pack_name(name)) return;
    account.text = std::string();
    // Other shards of the same batch have none of this one's inputs, so their records need no memory.
    const std::string prefix = prefix_of(name);
    if (prefix != prefix_ && shard_count_in(prefix) == shard_count_in(prefix_)) return;
    accounts_[name] = std::move(account);
}

void PackPlan::settle(std::vector<Item>& items, Manifest& manifest) {
    refuse_unrecorded_packs();
    std::unordered_map<OutputKey, Item*> by_key;
    for (Item& item : items) {
        const OutputKey key = stable_hash(item.file.output);
        by_key[key] = &item;
        manifest.forget(key_of({.packed_key = key}));  // an earlier failure
    }
    for (auto& [name, account] : accounts_) {
        std::vector<Item*> members;
        for (const Record& record : account.records) {
            const auto found = record.packed_key ? by_key.find(*record.packed_key) : by_key.end();
            members.push_back(found == by_key.end() ? nullptr : found->second);
        }
        judge(name, account, members, manifest);
    }
    accounts_.clear();
}

void PackPlan::judge(const std::string& name, Account& account, const std::vector<Item*>& items,
                     Manifest& manifest) {
    const std::string path = joined(options_.folder, name);
    const Stamp pack(path);
    const bool is_own = prefix_of(name) == prefix_;
    if (!pack.exists()) {
        if (is_own) obsolete_.insert(name);
        return;
    }
    const bool is_as_written = account.records.front().written == pack.as_written();
    if (std::ranges::all_of(items, [](const Item* item) { return item == nullptr; })) {
        // Otherwise it may be one that a killed run put in the place of a removed pack.
        if (is_as_written) kept_.insert(name);
        return;
    }
    bool is_current = options_.resume && account.is_whole && is_as_written;
    const Record* stranger = nullptr;  // whose result this run cannot make
    for (std::size_t i = 0; i < items.size(); ++i) {
        const Record& record = account.records[i];
        const Item* item = items[i];
        const bool can_make = item != nullptr && item->bytes > 0 && is_about(record, *item);
        if (!can_make) stranger = &record;
        if (item != nullptr && (!can_make || item->finished || record.fingerprint != item->fingerprint))
            is_current = false;
    }
    if (is_current) {
        keep(name, account.records, items);
        if (is_own && stranger == nullptr) manifest.restate(account.records);
    } else if (!is_own) {
        throw UsageError(
            message("{} has results that are to be made again, and is from a run with another `shard`. "
                    "Give that one, remove the file, or choose another `output`",
                    path));
    } else if (stranger != nullptr && !options_.overwrite) {
        throw UsageError(
            message("{} has to be made again, and would lose the result of {}. Choose another "
                    "`output`, or give `overwrite`",
                    path, stranger->absolute_input));
    } else {
        obsolete_.insert(name);
    }
}

void PackPlan::keep(const std::string& name, std::vector<Record>& records, const std::vector<Item*>& items) {
    kept_.insert(name);
    has_results_ = true;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (items[i] == nullptr) continue;
        items[i]->finished = true;
        Record& record = records[i];
        record.member = items[i]->file.output;
        record = completed(std::move(record), *items[i], options_);
        record.file.output = name;
        record.status = Status::skipped;
    }
}

/// A kill may have left one. This shard's own shows what it is once it is made again, but one from a run with
/// other shards would hold results twice.
void PackPlan::refuse_unrecorded_packs() const {
    for (const auto& entry : std::filesystem::directory_iterator(options_.folder)) {
        const std::string name = entry.path().filename();
        if (is_pack_name(name) && !accounts_.contains(name) &&
            shard_count_in(prefix_of(name)) != shard_count_in(prefix_)) {
            throw UsageError(
                message("{} exists, and no manifest says what is in it. Remove it, or choose "
                        "another `output`",
                        entry.path().native()));
        }
    }
}

PackPlan::NewPack PackPlan::next() {
    has_results_ = true;
    while (true) {
        std::string name = fmt::format("{}{:06}.tar", prefix_, next_number_++);
        if (kept_.contains(name)) continue;
        const bool may_replace = obsolete_.erase(name) > 0 || options_.overwrite;
        return {std::move(name), may_replace};
    }
}

void PackPlan::remove_obsolete(Manifest& manifest) const {
    if (!has_results_) return;  // a run in which all inputs fail keeps the earlier results
    for (const std::string& name : obsolete_) {
        const std::string path = joined(options_.folder, name);
        if (unlink(path.c_str()) != 0 && errno != ENOENT) throw_system_error(path);
        manifest.forget(stable_hash(name));
    }
}

}  // namespace fftpipe::batch
