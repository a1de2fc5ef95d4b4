// Compiled programs on disk. An entry is a 64-bit hash of the binary, then the binary.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace fftpipe {

/// A writable folder of this user's: in the usual cache, or else among the temporary files. Empty if none.
const std::filesystem::path& cache_folder();

/// Nothing here throws: without a cache, programs are only slower to start.
class CachedBinary {
public:
    /// `identity` is all that the binary depends on.
    explicit CachedBinary(std::string_view identity);
    ~CachedBinary();
    CachedBinary(const CachedBinary&) = delete;
    CachedBinary& operator=(const CachedBinary&) = delete;

    /// Empty if the entry is missing or damaged.
    std::vector<unsigned char> read() const;
    /// Waits until no other process is making this entry, and keeps them waiting from then on.
    void lock();
    void write(const std::vector<unsigned char>& binary) const;

private:
    std::filesystem::path path_;
    int lock_ = -1;
};

}  // namespace fftpipe
