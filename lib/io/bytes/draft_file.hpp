#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "io/bytes/descriptor.hpp"

namespace fftpipe {

/// A file in the making, beside the path that it is to take.
///
/// It has no name until `publish`, so nothing is left however the process ends. A file system that cannot do
/// that, such as NFS, gets a hidden name, which is removed on errors and on signals that can be caught. That
/// name follows from the path, so the next draft of the same file clears what a kill left.
class DraftFile {
public:
    /// `replaced_mode` is the mode of the file now at `path`, which the new one keeps.
    /// `name` is for messages. With `nameless` off, the draft has its hidden name from the start.
    DraftFile(std::filesystem::path path, std::optional<mode_t> replaced_mode, std::string name,
              bool nameless = true);
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile();

    int descriptor() const { return file_.get(); }
    /// Whether a file with other bytes is at the path.
    bool would_change_a_file() const;
    void publish();

private:
    void claim_hidden_name();
    bool link_as(const std::string& path) const;
    bool owns_hidden_name() const;

    std::filesystem::path path_;
    std::string name_;
    std::string hidden_path_;  ///< empty while the draft has no name
    Descriptor file_;
};

/// The hidden name of a draft of `path`.
std::filesystem::path draft_name_of(const std::filesystem::path& path);

}  // namespace fftpipe
