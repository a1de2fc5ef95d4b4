#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fftpipe/error.hpp"

namespace fftpipe {

class Spool;

/// The reader of a pipe has gone, as `head` does. It deserves no message.
class OutputClosed : public Error {
public:
    using Error::Error;
};

/// Whether `path` is empty, "-" or /dev/stdout.
bool is_standard_output(const std::string& path);

/// Throws `UsageError` if `output` is one of `inputs`. Empty or "-" stands for the standard streams.
void refuse_overwriting_input(const std::vector<std::string>& inputs, const std::string& output);

/// The message for a file that may not be replaced.
std::string foreign_file_fault(const std::string& path);

/// As `mkdir -p`.
void create_folders(const std::string& path);

/// Unbuffered output. A regular file appears whole at `commit` or not at all, however the process ends, and
/// an earlier one stays until then. Links are followed. Standard output, FIFOs and devices are written
/// directly.
class OutputFile {
public:
    /// Without `may_replace`, `commit` fails if another content is at `path`.
    explicit OutputFile(const std::string& path, bool may_replace = true);
    /// Writes to `spool`, and to no file. It has no `path`.
    OutputFile(std::shared_ptr<Spool> spool, std::string name);
    OutputFile(OutputFile&&) noexcept;
    ~OutputFile();

    /// For messages: the path, or "standard output".
    const std::string& name() const;
    /// /dev/stdout for standard output.
    const std::string& path() const;
    /// Whether `commit` puts a regular file at the path.
    bool is_named_file() const;
    int descriptor() const;
    /// Columns and rows, or 80 by 24 if that cannot be told.
    std::pair<int, int> terminal_size() const;
    /// Whether `write_at` works.
    bool is_seekable() const;
    /// Makes it work on a pipe, by holding everything back until `commit`. Call it before the first write.
    void make_seekable();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    /// `offset` counts from the first byte of this output. It does not move where `write` continues.
    void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
    /// Sets aside room for a file that will have exactly this size, which speeds up writes all over it.
    void reserve(std::uint64_t bytes);
    void commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace fftpipe
