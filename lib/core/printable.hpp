// Users' text, made safe to show.
#pragma once

#include <string>
#include <string_view>

namespace fftpipe {

/// Stands for a byte that is not UTF-8.
constexpr char32_t replacement_character = 0xFFFD;

/// The characters of UTF-8 text, with a space for each that controls a terminal or the direction of writing.
std::u32string printable_characters(std::string_view text);

/// The same as UTF-8. Past `most` characters, it ends in an ellipsis.
std::string printable(std::string_view text, std::size_t most = std::string::npos);

}  // namespace fftpipe
