// Paths as plain text, which is quicker than `std::filesystem` for millions of them.
#pragma once

#include <string>
#include <string_view>

namespace fftpipe::batch {

/// `folder/name`, or `name` for an empty folder.
std::string joined(const std::string& folder, std::string_view name);

/// With its last slash, or empty for a bare name.
std::string folder_of(const std::string& path);

/// Without `.` and `..`. Links are not followed.
std::string absolute_path(const std::string& path);

/// Without its last extension.
std::string stem_of(const std::string& path);

/// Whether it ends in .tar, .tar.gz or .tgz, in any letter case.
bool has_tar_extension(std::string_view path);

}  // namespace fftpipe::batch
