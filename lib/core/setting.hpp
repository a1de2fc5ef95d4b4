// A message names a setting, and the program around the library says how its users spell that.
#pragma once

#include <spdlog/fmt/fmt.h>

#include <string>
#include <string_view>

namespace fftpipe {

/// `name` is the member of a settings struct, such as "top_db".
std::string setting(std::string_view name, std::string_view value = {});

/// `text` with each `name` in backquotes replaced by `setting(name)`.
std::string spelled(std::string_view text);

/// `fmt::format` of a `spelled` text. The arguments, which may be users' text, stay as they are.
template <typename... Arguments>
std::string message(fmt::format_string<const Arguments&...> text, const Arguments&... arguments) {
    const fmt::string_view view = text;
    return fmt::vformat(spelled({view.data(), view.size()}), fmt::make_format_args(arguments...));
}

/// Replaces the library's own spelling, which keeps the backquotes. Call it before the first thread starts.
void spell_settings_with(std::string (*speller)(std::string_view name));

}  // namespace fftpipe
