#pragma once

#include <cstdint>
#include <string_view>

namespace fftpipe {

/// FNV-1a. Unlike `std::hash` it is the same in every build, so files may depend on it.
/// With the `hash` of what came before `text`, it goes on from there.
constexpr std::uint64_t stable_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char character : text) hash = (hash ^ static_cast<unsigned char>(character)) * 0x100000001b3;
    return hash;
}

}  // namespace fftpipe
