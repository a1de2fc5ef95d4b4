#include "opencl/cache_folder.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace fftpipe {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* variable, const char* suffix) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? fs::path(value) / suffix : fs::path();
}

/// The cache holds code that we run, so nobody else may be able to write to it.
bool claim(const fs::path& folder) {
    std::error_code ignored;
    fs::create_directories(folder.parent_path(), ignored);
    ::mkdir(folder.c_str(), S_IRWXU);
    struct stat status {};
    return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 && ::access(folder.c_str(), W_OK) == 0;
}

fs::path find_cache_folder() {
    const std::string personal = "fftpipe-" + std::to_string(::geteuid());
    for (const fs::path& folder :
         {from_environment("XDG_CACHE_HOME", "fftpipe"), from_environment("HOME", ".cache/fftpipe"),
          from_environment("TMPDIR", personal.c_str()), fs::path("/tmp") / personal}) {
        if (!folder.empty() && claim(folder)) return folder;
    }
    return {};
}

}  // namespace

const fs::path& cache_folder() {
    static const fs::path folder = find_cache_folder();
    return folder;
}

}  // namespace fftpipe
