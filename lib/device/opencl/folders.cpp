#include "device/opencl/folders.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <string>

namespace fftpipe {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* variable, const fs::path& suffix) {
    const char* value = std::getenv(variable);
    return value != nullptr && value[0] == '/' ? value / suffix : fs::path();
}

fs::path personal_name() {
    return "fftpipe-" + std::to_string(::geteuid());
}

bool claim(const fs::path& folder) {
    if (folder.empty()) return false;
    std::error_code ignored;
    fs::create_directories(folder.parent_path(), ignored);
    ::mkdir(folder.c_str(), S_IRWXU);
    struct stat status {};
    return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 && ::access(folder.c_str(), W_OK) == 0;
}

fs::path find_cache_folder() {
    for (const fs::path& folder :
         {from_environment("XDG_CACHE_HOME", "fftpipe"), from_environment("HOME", ".cache/fftpipe"),
          from_environment("TMPDIR", personal_name()), "/tmp" / personal_name()}) {
        if (claim(folder)) return folder;
    }
    return {};
}

bool can_hold_new_code(const fs::path& folder) {
    constexpr std::uint64_t needed_bytes = 16 << 20;
    struct statvfs disk {};
    return ::statvfs(folder.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) == 0 &&
           (disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= needed_bytes);
}

/// A process holds the lock on its folder for as long as it lives. The age covers the moment before that.
void remove_abandoned_folders(const fs::path& parent) {
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(1);
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, error)) {
        if (!entry.path().filename().string().starts_with("run-") || entry.last_write_time(error) > long_ago)
            continue;
        const int folder = ::open(entry.path().c_str(), O_DIRECTORY | O_CLOEXEC);
        if (folder < 0) continue;
        if (::flock(folder, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry, error);
        ::close(folder);
    }
}

void remove_process_folder() {
    std::error_code ignored;
    fs::remove_all(process_folder(), ignored);
}

fs::path make_process_folder() {
    // Memory comes before disks, since PoCL waits for each of its files to be synced.
    for (const fs::path& parent : {from_environment("TMPDIR", personal_name()), "/dev/shm" / personal_name(),
                                   "/tmp" / personal_name(), cache_folder()}) {
        if (!can_hold_new_code(parent.parent_path()) || !claim(parent)) continue;
        remove_abandoned_folders(parent);
        std::string folder = parent / "run-XXXXXX";
        if (::mkdtemp(folder.data()) == nullptr) continue;
        ::flock(::open(folder.c_str(), O_DIRECTORY | O_CLOEXEC), LOCK_SH);
        std::atexit(remove_process_folder);
        std::at_quick_exit(remove_process_folder);
        return folder;
    }
    return {};
}

}  // namespace

const fs::path& cache_folder() {
    static const fs::path folder = find_cache_folder();
    return folder;
}

const fs::path& process_folder() {
    // Never destroyed, since it is needed at exit.
    static const fs::path* const folder = new fs::path(make_process_folder());
    return *folder;
}

}  // namespace fftpipe
