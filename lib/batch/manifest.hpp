// manifest*.jsonl: a line of JSON for each input.
//
// Lines are appended as outputs finish, so the manifest is valid at any moment, and an output's later lines
// replace its earlier ones. At the end of a run the file is rewritten without those, in order.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <unordered_map>

#include "batch/record.hpp"
#include "io/bytes/spool.hpp"

namespace fftpipe::batch {

/// What a manifest says of one output: one record, or one for each member of a tar.
struct Account {
    OutputKey key = 0;
    std::vector<Record> records;
    /// False if a kill cut its lines off.
    bool is_whole = true;
    /// Its lines, without the options.
    std::string text;
    /// Of its recipe, if it is the first in its manifest that has that.
    std::vector<std::string> options;
};

/// The paths of the manifests in `folder`, which need not exist.
std::vector<std::string> manifests_in(const std::string& folder);

/// Visits the accounts in a manifest's whole lines, and returns the bytes of those. Throws for a file that is
/// none.
std::uint64_t read_manifest(const std::string& path, const std::function<void(Account&&)>& visit);

/// The manifest of one run or shard. All but `read_folder` and `close` may be called from any thread.
class Manifest {
public:
    /// Creates the folder. Throws if another process is writing the same manifest.
    Manifest(const Options& options, const std::string& recipe);

    /// Visits the accounts of all manifests in the folder. Call it once, before `add`.
    void read_folder(const std::function<void(Account&&)>& visit);
    /// Empty for a recipe that no manifest has described so far.
    std::vector<std::string> options_of(const std::string& recipe) const;

    /// All the records of one output.
    void add(const std::vector<Record>& records);
    /// As `add`, for what the folder's manifests already say: the lines wait for `close`.
    void restate(const std::vector<Record>& records);
    /// `close` leaves its lines out.
    void forget(OutputKey key);
    void close();

private:
    /// The lines of an output, in `texts_`.
    struct Lines {
        std::string place;  ///< to sort by
        std::string recipe;
        std::uint64_t offset = 0;
        std::size_t bytes = 0;
        bool is_restated = false;
    };

    Lines& keep(OutputKey key, const Record& first, const std::string& text);

    const std::string folder_;
    const std::string path_;
    const std::string recipe_;
    Descriptor file_;
    std::mutex mutex_;
    std::uint64_t size_ = 0;
    bool has_own_options_ = false;
    std::map<std::string, std::vector<std::string>> options_;  ///< by recipe
    Spool texts_;
    std::unordered_map<OutputKey, Lines> lines_;
};

}  // namespace fftpipe::batch
