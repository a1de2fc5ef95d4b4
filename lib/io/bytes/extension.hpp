#pragma once

#include <filesystem>
#include <string>

#include "core/ascii.hpp"

namespace fftpipe {

/// In lower case, and without the dot.
inline std::string extension_of(const std::string& path) {
    const std::string extension = std::filesystem::path(path).extension().string();
    return extension.empty() ? extension : lower_case(extension.substr(1));
}

}  // namespace fftpipe
