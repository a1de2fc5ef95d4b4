// Which inputs a batch takes, and where their results go.
#pragma once

#include "batch/options.hpp"
#include "batch/paths.hpp"
#include "io/lists/list.hpp"

namespace fftpipe::batch {

/// A file, a tar or a segment.
struct File {
    std::string input;   ///< as it was named or found
    std::string output;  ///< relative to the output folder, or its name in a pack
    std::shared_ptr<const Segment> segment;

    bool is_tar() const { return !segment && has_tar_extension(input); }
};

/// The shard's inputs, sorted by output. What is missing or unreadable is listed too, and fails in its turn.
/// Throws `UsageError` if two inputs of any shards would share an output. With `resume`, files named directly
/// keep the root that the manifests have.
std::vector<File> find_files(const Options& options);

}  // namespace fftpipe::batch
