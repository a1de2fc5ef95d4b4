#include "device/opencl/cache.hpp"

#include <fcntl.h>
#include <spdlog/fmt/fmt.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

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

std::uint64_t checksum(const std::vector<unsigned char>& binary) {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(binary.data()), binary.size()});
}

}  // namespace

const fs::path& cache_folder() {
    static const fs::path folder = find_cache_folder();
    return folder;
}

CachedBinary::CachedBinary(std::string_view identity) {
    if (cache_folder().empty()) return;
    path_ = cache_folder() / fmt::format("{:016x}.bin", std::hash<std::string_view>{}(identity));
}

CachedBinary::~CachedBinary() {
    if (lock_ >= 0) ::close(lock_);
}

std::vector<unsigned char> CachedBinary::read() const {
    std::uint64_t expected = 0;
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path_, error);
    if (error || size <= sizeof expected) return {};
    std::vector<unsigned char> binary(size - sizeof expected);
    std::ifstream file(path_, std::ios::binary);
    file.read(reinterpret_cast<char*>(&expected), sizeof expected);
    file.read(reinterpret_cast<char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
    if (!file || checksum(binary) != expected) return {};
    return binary;
}

void CachedBinary::lock() {
    lock_ = ::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock_ >= 0) ::flock(lock_, LOCK_EX);
}

// In place and under the lock: a reader that sees half an entry finds it damaged, and waits for the lock.
void CachedBinary::write(const std::vector<unsigned char>& binary) const {
    const std::uint64_t sum = checksum(binary);
    std::ofstream file(path_, std::ios::binary);
    file.write(reinterpret_cast<const char*>(&sum), sizeof sum);
    file.write(reinterpret_cast<const char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
}

}  // namespace fftpipe
