#include "io/bytes/draft_file.hpp"

#include <fcntl.h>
#include <spdlog/fmt/fmt.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <mutex>

#include "core/stable_hash.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/signals.hpp"

namespace fftpipe {
namespace {

/// The hidden names in use, in a form that a signal handler may read.
std::array<std::atomic<const char*>, 1024> hidden_paths;

void remove_drafts() {
    for (auto& entry : hidden_paths) {
        if (const char* path = entry.load()) unlink(path);
    }
}

void replace_hidden_path(const char* before, const char* after) {
    for (auto& entry : hidden_paths) {
        const char* expected = before;
        if (entry.compare_exchange_strong(expected, after)) return;
    }
}

/// Linking a nameless file goes through /proc.
bool can_link_descriptors() {
    static const bool mounted = access("/proc/self/fd", X_OK) == 0;
    return mounted;
}

}  // namespace

std::filesystem::path draft_name_of(const std::filesystem::path& path) {
    return path.parent_path() / fmt::format(".fftpipe-{:016x}.part", stable_hash(path.filename().native()));
}

DraftFile::DraftFile(std::filesystem::path path, std::optional<mode_t> replaced_mode, std::string name,
                     bool nameless)
    : path_(std::move(path)), name_(std::move(name)) {
    const mode_t mode = replaced_mode.value_or(0666) & 0777;
    if (nameless && can_link_descriptors()) {
        const std::filesystem::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
        file_ = Descriptor(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
    }
    if (file_.get() < 0) {
        static std::once_flag once;
        std::call_once(once, on_fatal_signal, remove_drafts);
        claim_hidden_name();
        file_ = Descriptor(open(hidden_path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
        if (file_.get() < 0) {
            replace_hidden_path(hidden_path_.c_str(), nullptr);
            throw_system_error(name_ + ": cannot create the file");
        }
    }
    if (replaced_mode) fchmod(file_.get(), mode);  // undoes the umask
}

DraftFile::~DraftFile() {
    if (hidden_path_.empty()) return;
    if (owns_hidden_name()) unlink(hidden_path_.c_str());
    replace_hidden_path(hidden_path_.c_str(), nullptr);
}

bool DraftFile::would_change_a_file() const {
    const Descriptor other(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    if (other.get() < 0) return errno != ENOENT;
    std::array<char, 16384> ours, theirs;
    for (off_t offset = 0;; offset += ours.size()) {
        const ssize_t count = pread(file_.get(), ours.data(), ours.size(), offset);
        if (count < 0 || pread(other.get(), theirs.data(), theirs.size(), offset) != count) return true;
        if (count == 0 || !std::equal(ours.begin(), ours.begin() + count, theirs.begin())) return count != 0;
    }
}

void DraftFile::publish() {
    const std::string failure = name_ + ": cannot put the file in place";
    if (hidden_path_.empty()) {
        if (link_as(path_)) return;
        // A link cannot replace a file, but a renaming can.
        claim_hidden_name();
        if (!link_as(hidden_path_)) throw_system_error(failure);
    } else if (close(dup(file_.get())) != 0) {
        // NFS reports a full disk or quota only when a descriptor is closed.
        throw_system_error(name_ + ": cannot write");
    }
    if (!owns_hidden_name()) throw Error(name_ + ": another process is writing the same file");
    if (std::rename(hidden_path_.c_str(), path_.c_str()) != 0) throw_system_error(failure);
}

void DraftFile::claim_hidden_name() {
    hidden_path_ = draft_name_of(path_);
    unlink(hidden_path_.c_str());
    replace_hidden_path(nullptr, hidden_path_.c_str());
}

bool DraftFile::link_as(const std::string& path) const {
    const std::string source = fmt::format("/proc/self/fd/{}", file_.get());
    return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool DraftFile::owns_hidden_name() const {
    struct stat named {};
    struct stat opened {};
    return lstat(hidden_path_.c_str(), &named) == 0 && fstat(file_.get(), &opened) == 0 &&
           named.st_ino == opened.st_ino;
}

}  // namespace fftpipe
