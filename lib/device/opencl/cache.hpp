// Compiled programs on disk. An entry is a 64-bit hash of the binary, then the binary, so that damage shows.
// Nothing here throws: without a cache, programs are only slower to start.
#pragma once

#include <string_view>
#include <vector>

namespace fftpipe {

/// `identity` is all that the binary depends on. Empty if the entry is missing or damaged.
std::vector<unsigned char> read_cached_binary(std::string_view identity);

/// Then evicts the entries that were used longest ago, if the cache has grown too large.
void write_cached_binary(std::string_view identity, const std::vector<unsigned char>& binary);

}  // namespace fftpipe
