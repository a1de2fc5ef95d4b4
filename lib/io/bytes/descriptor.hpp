#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

namespace fftpipe {

/// Owns a file descriptor, or none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int get() const { return number_; }

private:
    int number_;
};

/// Some of a regular file's bytes, such as those of an archive's member.
struct FilePart {
    std::shared_ptr<const Descriptor> file;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// Throws an `Error` of the form "SUBJECT: what errno says".
[[noreturn]] void throw_system_error(const std::string& subject);

/// Fills `buffer` from `offset` on, and returns the bytes read: fewer only at the end. `name` is for
/// messages.
std::size_t read_file_at(const Descriptor& file, std::uint64_t offset, std::span<std::byte> buffer,
                         const std::string& name);

/// Throws if a read of what the file was known to hold gave fewer `bytes` than `buffer` has.
void require_all_read(std::size_t bytes, std::span<const std::byte> buffer, const std::string& name);

/// Asks for a larger pipe, which means fewer switches between its two processes. A refusal does no harm.
void enlarge_pipe(int descriptor);

/// A file in $TMPDIR, or else /var/tmp or /tmp, that has no name and so cannot be left behind.
Descriptor temporary_file();

/// Appends to a file from `temporary_file`.
void write_temporary(const Descriptor& file, std::span<const std::byte> bytes);

}  // namespace fftpipe
