// manifest*.jsonl: a line of JSON for each input.
//
// Lines are appended as files finish, so the manifest is valid at any moment, and a later line replaces an
// earlier one for the same output. At the end of a run the file is rewritten with a line an output, in order.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "batch/inputs.hpp"
#include "io/bytes/descriptor.hpp"

namespace fftpipe::batch {

enum class Status { ok, failed, skipped };

struct Record {
    File file;
    std::string absolute_input;
    Status status = Status::failed;
    std::vector<std::uint64_t> shape;
    std::string error;
    std::vector<std::string> warnings;
    std::string fingerprint;  ///< of the input and the options
    std::string written;      ///< the same for the output
};

/// Stands for an output's path, which JSON cannot hold exactly unless it is UTF-8.
using OutputKey = std::uint64_t;

/// `text` as a manifest holds it.
std::string as_recorded(const std::string& text);

/// The paths of the manifests in `folder`, which need not exist.
std::vector<std::string> manifests_in(const std::string& folder);

/// Visits each whole line of a manifest, and returns their bytes. Throws for a file that is none.
std::uint64_t read_manifest(const std::string& path,
                            const std::function<void(OutputKey, Record&&, const std::string& line)>& visit);

/// The manifest of one run or shard.
class Manifest {
public:
    /// Creates the folder. Throws if another process is writing the same manifest.
    Manifest(std::string folder, const std::optional<Shard>& shard);

    /// Visits the records of all manifests in the folder. Call it once, before `add`.
    void read_folder(const std::function<void(OutputKey, Record&&)>& visit);
    /// May be called from any thread.
    void add(const Record& record);
    /// As `add`, for what the folder's manifests already say: the line waits for `close`.
    void restate(const Record& record);
    void close();

private:
    struct Line {
        std::string output;
        std::string text;
    };

    std::string folder_;
    std::string path_;
    Descriptor file_;
    std::mutex mutex_;
    std::uint64_t size_ = 0;
    std::unordered_map<OutputKey, Line> lines_;
};

}  // namespace fftpipe::batch
