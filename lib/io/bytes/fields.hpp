// The fields of binary headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace fftpipe {

/// The unsigned integer in up to 8 bytes of a header.
inline std::uint64_t header_number(std::string_view bytes, bool big_endian) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        number = number << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
    }
    return number;
}

/// Whether `bytes` has `text` at `offset`.
inline bool has_at(std::string_view bytes, std::size_t offset, std::string_view text) {
    return offset <= bytes.size() && bytes.substr(offset).starts_with(text);
}

/// The low `bytes` bytes of `value`, the lowest first.
inline std::string little_endian(std::uint64_t value, std::size_t bytes) {
    std::string text;
    for (std::size_t byte = 0; byte < bytes; ++byte) text += static_cast<char>(value >> (8 * byte));
    return text;
}

}  // namespace fftpipe
