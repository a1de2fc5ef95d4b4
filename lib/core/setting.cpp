#include "core/setting.hpp"

namespace fftpipe {
namespace {

SettingSpeller setting_speller = [](std::string_view name, std::string_view value) {
    return '`' + std::string(name) + (value.empty() ? "" : " = ") + std::string(value) + '`';
};

}  // namespace

std::string setting(std::string_view name, std::string_view value) {
    return setting_speller(name, value);
}

void spell_settings_with(SettingSpeller speller) {
    setting_speller = speller;
}

}  // namespace fftpipe
