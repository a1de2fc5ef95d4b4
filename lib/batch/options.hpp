#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fftpipe::batch {

/// One process's share of a batch.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
};

struct Inputs {
    /// Files, tars and folders.
    std::vector<std::string> paths;
    /// A file that names more of them or lists segments, or "-".
    std::optional<std::string> list;
    /// To search folders and tars for in place of the usual ones.
    std::vector<std::string> extensions;
    /// The folder whose layout files named directly keep.
    std::optional<std::string> root;
    std::optional<Shard> shard;
};

struct Options {
    Inputs inputs;
    std::string folder;
    bool resume = false;
    /// Replace files that no manifest accounts for.
    bool overwrite = false;
    /// Put the results into numbered tars of about this size.
    std::optional<std::uint64_t> pack_bytes;
    /// By default, the cores that the process may use.
    std::optional<std::size_t> jobs;
    std::string device = "auto";
    /// The command and all options that shape its results, as any text that changes when they do.
    std::string recipe;
    /// The same as the user would type them, for the manifest.
    std::vector<std::string> words;
    /// The files that every task reads, which no output may replace. `Batch` adds the job's.
    std::vector<std::string> shared_inputs;
    /// Of the results, without the dot. `Batch` takes it from the job.
    std::string extension;
};

}  // namespace fftpipe::batch
