#include "io/bytes/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

std::string temporary_folder() {
    const char* chosen = std::getenv("TMPDIR");
    if (chosen != nullptr && *chosen != '\0') return chosen;
    // /tmp often lives in memory, and what is spooled may be larger than that.
    return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

[[noreturn]] void throw_temporary_error() {
    const std::string cause = std::generic_category().message(errno);
    throw Error("cannot write a temporary file in " + temporary_folder() + ": " + cause +
                ". Set TMPDIR to a folder with free space");
}

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

void throw_system_error(const std::string& subject) {
    throw Error(subject + ": " + std::generic_category().message(errno));
}

std::size_t read_file_at(const Descriptor& file, std::uint64_t offset, std::span<std::byte> buffer,
                         const std::string& name) {
    std::size_t done = 0;
    while (done < buffer.size()) {
        const ssize_t count =
            pread(file.get(), buffer.data() + done, buffer.size() - done, static_cast<off_t>(offset + done));
        if (count == 0) break;
        if (count < 0 && errno != EINTR) throw_system_error(name);
        if (count > 0) done += count;
    }
    return done;
}

void require_all_read(std::size_t bytes, std::span<const std::byte> buffer, const std::string& name) {
    if (bytes < buffer.size()) throw Error(name + ": the file shrank while it was read");
}

void enlarge_pipe(int descriptor) {
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
}

Descriptor temporary_file() {
    std::string path = temporary_folder() + "/fftpipe-XXXXXX";
    Descriptor file(mkostemp(path.data(), O_CLOEXEC));
    if (file.get() < 0) throw_temporary_error();
    unlink(path.c_str());
    return file;
}

void write_temporary(const Descriptor& file, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(file.get(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) throw_temporary_error();
        if (written > 0) bytes = bytes.subspan(written);
    }
}

}  // namespace fftpipe
