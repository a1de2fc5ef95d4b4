#include "core/setting.hpp"

namespace fftpipe {
namespace {

std::string (*setting_speller)(std::string_view) = [](std::string_view name) {
    return fmt::format("`{}`", name);
};

}  // namespace

std::string setting(std::string_view name, std::string_view value) {
    return setting_speller(name) + (value.empty() ? "" : " ") + std::string(value);
}

std::string spelled(std::string_view text) {
    std::string result;
    for (bool quoted = false; !text.empty(); quoted = !quoted) {
        const std::string_view part = text.substr(0, text.find('`'));
        result += quoted ? setting(part) : part;
        text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
    return result;
}

void spell_settings_with(std::string (*speller)(std::string_view name)) {
    setting_speller = speller;
}

}  // namespace fftpipe
