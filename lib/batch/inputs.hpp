// Which files a batch takes, and where their results go.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fftpipe::batch {

struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
};

struct Inputs {
    /// Files and folders.
    std::vector<std::string> paths;
    /// A file that names more of them, or "-".
    std::optional<std::string> list;
    /// To search folders for in place of the usual ones.
    std::vector<std::string> extensions;
    /// The folder whose layout files named directly keep.
    std::optional<std::string> root;
    std::optional<Shard> shard;
};

struct File {
    std::string input;   ///< as it was named or found
    std::string output;  ///< relative to the output folder
};

/// The shard's files, sorted by output. What is missing or unreadable is listed too, and fails in its turn.
/// Throws `UsageError` if two inputs of any shards would share an output. To `resume`, files named directly
/// keep the root that the manifests have.
std::vector<File> find_files(const Inputs& inputs, const std::string& output_folder,
                             std::string_view output_extension, bool resume);

/// `folder/name`, or `name` for an empty folder.
std::string joined(const std::string& folder, std::string_view name);

/// With its last slash, or empty for a bare name.
std::string folder_of(const std::string& path);

/// Without `.` and `..`. Links are not followed.
std::string absolute_path(const std::string& path);

}  // namespace fftpipe::batch
