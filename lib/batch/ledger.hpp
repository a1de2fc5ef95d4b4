#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "batch/batch.hpp"
#include "batch/pack_plan.hpp"

namespace fftpipe::batch {

/// What is to do and what is done: the items, the manifest and the running totals.
class Ledger {
public:
    /// Throws `UsageError`, before any output is touched, if one would replace an input or another's result.
    /// `options` must outlive it.
    Ledger(const Options& options, Observer& observer);

    const Options& options() const { return options_; }
    /// Sorted by output, those that are skipped included.
    const std::vector<Item>& items() const { return items_; }
    std::string output_path(const std::string& output) const { return joined(options_.folder, output); }
    PackPlan& packs() { return packs_; }

    // These may be called from any thread.
    void advance(std::int64_t bytes, double signal_seconds);
    /// Adds an outcome to the totals, and reports a failure.
    void count(const Record& outcome);
    /// Counts and enters the outcome of a file or a segment, or those of a tar's members. `is_written` says
    /// whether this run has put the item's output in place.
    void record(const Item& item, std::vector<Record> outcomes, bool is_written);
    /// Enters completed records of a pack that is in place, or with no `name`, of an input that failed.
    void record_pack(const std::string& name, std::vector<Record> records);
    /// Only the first few remarks of a run are shown.
    void warn(const std::string& message);
    void warn_once(const std::string& message);
    void note(const std::string& message);
    Totals totals() const;

    /// Ends a run that has been through all items.
    void close();

private:
    void consult_manifests();
    /// `account` is of the item's input, and of its output as that is now.
    void skip_if_finished(Item& item, Account account);
    /// Whether its output is still there, and was made with others than this run's.
    bool has_other_options(const Record& record) const;

    const Options& options_;
    const std::string recipe_;
    Observer& observer_;
    std::vector<Item> items_;
    Manifest manifest_;
    PackPlan packs_;
    Totals planned_;
    std::mutex said_mutex_;
    std::set<std::string> said_;
    /// What tars have turned out to hold beyond one input each.
    std::atomic<std::uint64_t> more_files_ = 0;
    std::atomic<std::uint64_t> ok_ = 0;
    std::atomic<std::uint64_t> failed_ = 0;
    std::atomic<std::uint64_t> warnings_ = 0;
    std::atomic<std::uint64_t> notes_ = 0;
    std::atomic<std::int64_t> bytes_done_ = 0;
    std::atomic<double> signal_seconds_ = 0;
};

}  // namespace fftpipe::batch
