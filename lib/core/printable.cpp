#include "core/printable.hpp"

#include <algorithm>
#include <filesystem>
#include <locale>

namespace fftpipe {
namespace {

bool is_control(char32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

std::u32string printable_characters(std::string_view text) {
    const auto& decoder =
        std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    const std::u8string bytes(text.begin(), text.end());
    std::u32string characters(bytes.size(), U' ');
    char32_t* to = characters.data();
    for (const char8_t *from = bytes.data(), *const end = from + bytes.size(); from != end;) {
        std::mbstate_t state{};
        decoder.in(state, from, end, from, to, characters.data() + characters.size(), to);
        if (from == end) break;
        *to++ = replacement_character;
        ++from;
    }
    characters.resize(to - characters.data());
    std::ranges::replace_if(characters, is_control, U' ');
    // Halves of UTF-16 pairs, which some decoders let through.
    std::ranges::replace_if(
        characters, [](char32_t c) { return c >> 11 == 0x1b; }, replacement_character);
    return characters;
}

std::string printable(std::string_view text, std::size_t most) {
    std::u32string characters = printable_characters(text);
    if (characters.size() > most) {
        characters.resize(most);
        if (most > 0) characters.back() = U'…';
    }
    const std::u8string bytes = std::filesystem::path(characters).u8string();
    return {bytes.begin(), bytes.end()};
}

}  // namespace fftpipe
