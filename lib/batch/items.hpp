// A batch's inputs as they are before any work, and what `resume` compares.
#pragma once

#include <sys/types.h>

#include "batch/record.hpp"

namespace fftpipe::batch {

struct Item {
    File file;
    /// Of its input. The segments of a recording have equal parts of that.
    std::uint64_t bytes = 0;
    std::string fingerprint;
    bool finished = false;
    /// A manifest says that a batch made its output, or the user allows it.
    bool may_replace = false;
};

/// What the file system says of a file and of those that are read with it.
struct Stamp {
    explicit Stamp(const std::string& path);

    bool exists() const { return !identities.empty(); }
    /// For an output: what `Record::written` holds.
    std::string as_written() const;

    std::vector<std::pair<dev_t, ino_t>> identities;
    std::uint64_t bytes = 0;
    std::string modified;
    /// Tools can set the time of modification back, but not this one.
    std::string changed;
};

/// A hash of `text`, as a manifest holds it.
std::string digest(const std::string& text);

/// Sorted by output. Throws `UsageError` if an output would replace an input, or a file that no batch made.
std::vector<Item> find_items(const Options& options);

/// Whether `record` was made from the item's input, changed or not.
bool is_about(const Record& record, const Item& item);

/// `outcome` with what the item and the options add to it. Its output is the item's.
Record completed(Record outcome, const Item& item, const Options& options);

}  // namespace fftpipe::batch
