#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "batch/batch.hpp"
#include "batch/manifest.hpp"
#include "fftpipe/reporter.hpp"

namespace fftpipe::batch {

/// A file of the batch, as it was before any work.
struct Item {
    File file;
    std::uint64_t bytes = 0;
    std::string fingerprint;
    bool finished = false;
    /// A manifest says that a batch made its output, or the user allows it.
    bool may_replace = false;
};

/// What is to do and what is done: the files, the manifest and the running totals.
class Ledger {
public:
    /// Throws `UsageError`, before any output is touched, if one would replace an input or another's result.
    Ledger(const Options& options, std::string_view output_extension, Observer& observer);

    /// Sorted by output, those that are skipped included.
    const std::vector<Item>& items() const { return items_; }
    std::string output_path(const File& file) const;

    // These may be called from any thread.
    void advance(std::int64_t bytes, double signal_seconds);
    /// `outcome` needs its status, shape, error and warnings.
    void record(const Item& item, Record outcome);
    /// Only the first few remarks of a run are shown.
    void warn(const std::string& message);
    void warn_once(const std::string& message);
    void note(const std::string& message);
    Totals totals() const;

    void close() { manifest_.close(); }

private:
    void consult_manifests(const Options& options);
    static Record completed(const Item& item, Record outcome);

    std::string folder_;
    Observer& observer_;
    std::vector<Item> items_;
    Manifest manifest_;
    Totals planned_;
    std::mutex said_mutex_;
    std::set<std::string> said_;
    std::atomic<std::uint64_t> ok_ = 0;
    std::atomic<std::uint64_t> failed_ = 0;
    std::atomic<std::uint64_t> warnings_ = 0;
    std::atomic<std::uint64_t> notes_ = 0;
    std::atomic<std::int64_t> bytes_done_ = 0;
    std::atomic<double> signal_seconds_ = 0;
};

}  // namespace fftpipe::batch
