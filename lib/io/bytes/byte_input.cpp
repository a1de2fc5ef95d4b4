#include "io/bytes/byte_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "core/interrupt.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t read_ahead_bytes = 32 << 10;
constexpr std::size_t spool_block_bytes = 1 << 20;

std::string name_of_input(const std::string& path) {
    return path == "-" ? "standard input" : path;
}

Descriptor open_for_reading(const std::string& path) {
    Descriptor file(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.get() < 0) throw_system_error(name_of_input(path));
    return file;
}

}  // namespace

std::chrono::milliseconds Patience::left() {
    const auto now = std::chrono::steady_clock::now();
    if (!deadline_) deadline_ = now + span_;
    return std::chrono::ceil<std::chrono::milliseconds>(std::max(*deadline_, now) - now);
}

ByteInput::ByteInput(const std::string& path) : ByteInput(open_for_reading(path), name_of_input(path)) {
    // The shell may have read a part of a redirected file already.
    if (path == "-" && lseek(file_->get(), 0, SEEK_CUR) > 0) size_.reset();
    ends_on_interrupt_ = !size_ && interrupt_descriptor() >= 0;
}

ByteInput::ByteInput(Descriptor file, std::string name)
    : file_(std::make_shared<Descriptor>(std::move(file))), name_(std::move(name)) {
    struct stat status {};
    if (fstat(file_->get(), &status) != 0) throw_system_error(name_);
    if (S_ISDIR(status.st_mode)) fail("this is a folder. `fftpipe batch` takes folders");
    // Files under /proc have no size, and read like pipes.
    if (S_ISREG(status.st_mode) && status.st_size > 0) size_ = status.st_size;
    if (S_ISFIFO(status.st_mode)) enlarge_pipe(file_->get());
}

ByteInput::ByteInput(const FilePart& part, std::string name)
    : file_(part.file), name_(std::move(name)), offset_(part.offset), size_(part.size) {}

void ByteInput::fail(std::string_view cause) const {
    throw Error(name_ + ": " + std::string(cause));
}

std::string_view ByteInput::peek(std::size_t count) {
    return peek_at_least(count).substr(0, count);
}

std::string_view ByteInput::peek_from(std::size_t offset, std::size_t count) {
    const std::string_view bytes = peek(offset + count);
    return bytes.substr(std::min(offset, bytes.size()));
}

std::string_view ByteInput::peek_at_least(std::size_t count) {
    while (buffered() < count) {
        const std::size_t before = buffered();
        buffer_more(count);
        if (buffered() == before) break;
    }
    return {buffer_.data() + begin_, buffered()};
}

bool ByteInput::await(std::size_t count, Patience& patience) {
    while (!size_ && !pipe_ended_ && buffered() < count) {
        if (!poll_pipe(static_cast<int>(patience.left().count()))) return false;
        buffer_more(count);
    }
    return true;
}

bool ByteInput::has_arrived(std::size_t count) {
    Patience none(std::chrono::milliseconds(0));
    return await(count, none);
}

std::size_t ByteInput::read(std::span<std::byte> buffer) {
    if (buffer.size() < read_ahead_bytes / 2) peek(buffer.size());
    std::size_t done = take_buffered(buffer);
    while (done < buffer.size()) {
        const std::size_t count = fetch(buffer.data() + done, buffer.size() - done);
        if (count == 0) break;
        done += count;
        position_ += count;
    }
    return done;
}

std::size_t ByteInput::read_at(std::uint64_t position, std::span<std::byte> buffer) const {
    const std::uint64_t left = std::max(size_.value_or(0), position) - position;
    return read_file_at(*file_, offset_ + position, buffer.first(std::min(buffer.size(), left)), name_);
}

std::size_t ByteInput::read_steps(std::span<std::byte> buffer, std::size_t step) {
    buffer = buffer.first(buffer.size() - buffer.size() % step);
    std::size_t done = size_ ? read(buffer) : take_buffered(buffer);
    Patience patience;
    while (!size_ && !pipe_ended_ && done < buffer.size()) {
        if (done >= step) {
            const auto left = patience.left().count();
            if (left == 0 || !poll_pipe(static_cast<int>(left))) break;
        }
        const std::size_t count = fetch(buffer.data() + done, buffer.size() - done);
        done += count;
        position_ += count;
    }
    if (const std::size_t surplus = done % step; surplus > 0) {
        // `buffer` is not full, so nothing is buffered, and the surplus can take that place.
        done -= surplus;
        position_ -= surplus;
        buffer_.resize(std::max(buffer_.size(), surplus));
        std::memcpy(buffer_.data(), buffer.data() + done, surplus);
        begin_ = 0;
        end_ = surplus;
    }
    return done;
}

std::uint64_t ByteInput::skip(std::uint64_t count) {
    const std::uint64_t start = position_;
    if (size_) {
        seek(start + std::min(count, *remaining()));
        return position_ - start;
    }
    while (position_ - start < count && !at_end()) {
        const std::size_t part = std::min<std::uint64_t>(count - (position_ - start), buffered());
        begin_ += part;
        position_ += part;
    }
    return position_ - start;
}

std::optional<std::uint64_t> ByteInput::remaining() const {
    if (!size_) return std::nullopt;
    return *size_ - std::min(*size_, position_);
}

void ByteInput::seek(std::uint64_t position) {
    if (!size_) fail("cannot seek in a pipe");
    const bool within_buffer = position >= position_ && position - position_ <= buffered();
    begin_ = within_buffer ? begin_ + (position - position_) : end_;
    position_ = position;
}

void ByteInput::spool() {
    if (size_) return;
    Descriptor copy = temporary_file();
    const std::uint64_t start = position_;
    if (lseek(copy.get(), static_cast<off_t>(start), SEEK_SET) < 0) throw_system_error(name_);
    std::vector<std::byte> block(spool_block_bytes);
    while (const std::size_t count = read(block)) write_temporary(copy, std::span(block).first(count));
    file_ = std::make_shared<Descriptor>(std::move(copy));
    size_ = position_;
    position_ = start;
}

std::size_t ByteInput::take_buffered(std::span<std::byte> buffer) {
    const std::size_t count = std::min(buffer.size(), buffered());
    if (count > 0) std::memcpy(buffer.data(), buffer_.data() + begin_, count);
    begin_ += count;
    position_ += count;
    return count;
}

void ByteInput::buffer_more(std::size_t wanted) {
    if (begin_ > 0) {
        std::memmove(buffer_.data(), buffer_.data() + begin_, buffered());
        end_ -= std::exchange(begin_, 0);
    }
    // Grows with what arrives, so that a size from a damaged header allocates nothing.
    const std::size_t room = std::max(read_ahead_bytes, std::min(wanted - end_, end_));
    if (buffer_.size() < end_ + room) buffer_.resize(end_ + room);
    end_ += fetch(buffer_.data() + end_, room);
}

/// One read of what follows the buffered bytes: 0 at the end.
std::size_t ByteInput::fetch(void* destination, std::size_t count) {
    const std::uint64_t offset = position_ + buffered();
    if (size_ ? offset >= *size_ : pipe_ended_) return 0;
    if (ends_on_interrupt_ && !size_) count = readable_before_interrupt(count);
    while (true) {
        const ssize_t result = size_ ? pread(file_->get(), destination, std::min(count, *size_ - offset),
                                             static_cast<off_t>(offset_ + offset))
                                     : ::read(file_->get(), destination, count);
        pipe_ended_ = result == 0;
        if (result > 0 && last_bytes_ && !size_) *last_bytes_ -= result;
        if (result >= 0) return result;
        if (errno == EAGAIN) {
            poll_pipe(-1);
        } else if (errno != EINTR) {
            throw_system_error(name_);
        }
        poll_interrupt();
    }
}

/// Waits for bytes or an interrupt. A writer that goes on after one must not keep the pipe from ending.
std::size_t ByteInput::readable_before_interrupt(std::size_t count) {
    while (!poll_pipe(-1) && errno == EINTR) {
    }
    if (!was_interrupted()) return count;
    if (int waiting = 0; !last_bytes_)
        last_bytes_ = ioctl(file_->get(), FIONREAD, &waiting) == 0 ? waiting : 0;
    return std::min(count, last_bytes_.value_or(0));
}

bool ByteInput::poll_pipe(int milliseconds) const {
    std::array<pollfd, 2> requests{{{file_->get(), POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}}};
    return poll(requests.data(), ends_on_interrupt_ ? 2 : 1, milliseconds) > 0;
}

}  // namespace fftpipe
