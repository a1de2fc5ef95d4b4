#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/descriptor.hpp"
#include "io/bytes/signals.hpp"

namespace fftpipe {

/// How long a reader that holds some values goes on waiting for more of a live input.
class Patience {
public:
    explicit Patience(std::chrono::milliseconds span = std::chrono::milliseconds(20)) : span_(span) {}
    /// The time left. The clock starts at the first call.
    std::chrono::milliseconds left();

private:
    std::chrono::milliseconds span_;
    std::optional<std::chrono::steady_clock::time_point> deadline_;
};

/// The bytes of a file or a pipe. Large reads go straight into the caller's memory.
class ByteInput {
public:
    /// "-" is standard input.
    explicit ByteInput(const std::string& path);
    /// A regular file is read from its start, wherever its offset stands.
    ByteInput(Descriptor file, std::string name);
    /// Reads the part as if it were a whole file.
    ByteInput(const FilePart& part, std::string name);

    /// For messages: the path, or "standard input".
    const std::string& name() const { return name_; }
    /// Throws an `Error` of the form "NAME: cause".
    [[noreturn]] void fail(std::string_view cause) const;

    /// The next `count` bytes, left unread: fewer only at the end. The view lasts until the next call.
    std::string_view peek(std::size_t count);
    /// The same, from `offset` bytes further on.
    std::string_view peek_from(std::size_t offset, std::size_t count);
    /// `peek(count)`, and whatever else has been buffered.
    std::string_view peek_at_least(std::size_t count);
    bool at_end() { return peek(1).empty(); }
    /// Whether `peek(count)` would return at once, after waiting for that as long as `patience` lasts.
    bool await(std::size_t count, Patience& patience);
    /// The same, without waiting.
    bool has_arrived(std::size_t count);

    /// Fills `buffer`, or stops short at the end.
    std::size_t read(std::span<std::byte> buffer);
    /// Reads a multiple of `step` bytes: 0 at the end, where a part of a step stays unread.
    /// It waits for the first step, and only briefly for more.
    std::size_t read_steps(std::span<std::byte> buffer, std::size_t step);
    /// Returns the bytes skipped: fewer only at the end.
    std::uint64_t skip(std::uint64_t count);
    std::uint64_t skip_rest() { return skip(~std::uint64_t{0}); }

    /// Whether an interrupt has ended this pipe, or is about to. Its last bytes may then be a part of
    /// anything.
    bool is_interrupted() const { return ends_on_interrupt_ && was_interrupted(); }

    /// Bytes read or skipped so far.
    std::uint64_t position() const { return position_; }
    /// Known for a file, which is also what can `seek`.
    std::optional<std::uint64_t> size() const { return size_; }
    std::optional<std::uint64_t> remaining() const;
    void seek(std::uint64_t position);
    /// Makes a pipe a file, by copying the rest of it to a temporary one. The position stays, and what lies
    /// before it is not kept.
    void spool();
    /// Where a file's bytes are stored.
    FilePart part() const { return {file_, offset_, size_.value_or(0)}; }
    /// Whether other bytes precede a file's where they are stored.
    bool is_embedded() const { return offset_ > 0; }
    /// Fills `buffer` from a file's `position` on, or stops short at its end. Threads may call it at once.
    std::size_t read_at(std::uint64_t position, std::span<std::byte> buffer) const;

private:
    std::size_t buffered() const { return end_ - begin_; }
    std::size_t take_buffered(std::span<std::byte> buffer);
    void buffer_more(std::size_t wanted);
    std::size_t fetch(void* destination, std::size_t count);
    std::size_t readable_before_interrupt(std::size_t count);
    bool poll_pipe(int milliseconds) const;

    std::shared_ptr<const Descriptor> file_;
    std::string name_;
    std::uint64_t offset_ = 0;  ///< of position 0 in `file_`
    std::optional<std::uint64_t> size_;
    std::uint64_t position_ = 0;
    bool pipe_ended_ = false;
    bool ends_on_interrupt_ = false;
    /// How many of the bytes that were in the pipe at an interrupt are still to be fetched.
    std::optional<std::size_t> last_bytes_;
    /// The bytes from `position_` on that have been fetched are buffer_[begin_, end_).
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
};

}  // namespace fftpipe
