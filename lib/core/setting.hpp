// A message names a setting, and the program around the library says how its users spell that.
#pragma once

#include <string>
#include <string_view>

namespace fftpipe {

/// For a hint in a message. `name` is the member of a settings struct, such as "top_db". A `value` in
/// capitals, such as "HZ", stands for one that the user picks.
std::string setting(std::string_view name, std::string_view value = {});

using SettingSpeller = std::string (*)(std::string_view name, std::string_view value);

/// Replaces the library's own spelling, `top_db = 80`. Call it before the first thread starts.
void spell_settings_with(SettingSpeller speller);

}  // namespace fftpipe
