#include "commands/spectrogram/preset_choice.hpp"

#include "core/limits.hpp"
#include "dsp/presets.hpp"
#include "io/bytes/byte_input.hpp"

namespace fftpipe {
namespace {

bool is_path(const std::string& name) {
    return name.find_first_of("./") != std::string::npos;
}

std::string read_preset_file(const std::string& path) {
    ByteInput file(path);
    const std::string_view text = file.peek(limits::header_bytes + 1);
    if (text.size() > limits::header_bytes) file.fail("it is over 1 MiB, which is too large for a preset");
    return std::string(text);
}

}  // namespace

Preset::Preset(const std::string& name_or_path)
    : path(is_path(name_or_path) ? name_or_path : ""),
      text(path.empty() ? std::string(preset_text(name_or_path)) : read_preset_file(path)),
      recipe(parse_preset(text, name_or_path)) {}

Option& describe_preset(OptionList& options, const std::string& name, const std::string& help,
                        std::string& target) {
    Option& option = options.text(name, "NAME|FILE", help, target);
    option.choices = preset_names();
    option.check = [&target] {
        if (target.empty() || is_path(target)) return;
        fold_case(target);
        require_word(target, preset_names());
    };
    return option;
}

}  // namespace fftpipe
