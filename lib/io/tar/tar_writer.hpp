#pragma once

#include <exception>
#include <memory>

#include "io/bytes/output_file.hpp"
#include "io/bytes/spool.hpp"
#include "io/tar/tar_header.hpp"

struct archive;

namespace fftpipe {

/// Writes a plain tar in GNU's format, which takes names of any length and encoding. The same members give
/// the same bytes.
class TarWriter {
public:
    explicit TarWriter(OutputFile file);
    TarWriter(const TarWriter&) = delete;
    TarWriter& operator=(const TarWriter&) = delete;

    /// Devices and FIFOs are left out.
    void add(const TarHeader& header, Spool& content);
    std::uint64_t size() const { return size_; }
    /// As `OutputFile::commit`.
    void commit();

private:
    bool write(std::span<const std::byte> bytes) noexcept;
    void flush();
    void require(bool succeeded) const;

    OutputFile file_;
    /// Headers, padding and small members, which are not worth a call of their own.
    std::vector<std::byte> gathered_;
    std::uint64_t size_ = 0;
    /// An exception cannot pass through libarchive.
    std::exception_ptr fault_;
    const std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace fftpipe
