// The setting `preset`: the name of a built-in one, or a file.
#pragma once

#include "commands/common/options.hpp"
#include "dsp/recipe.hpp"

namespace fftpipe {

struct Preset {
    /// Reads a file now. Throws `UsageError` for one that is no preset.
    explicit Preset(const std::string& name_or_path);

    /// Empty for a built-in one.
    std::string path;
    std::string text;
    Recipe recipe;
};

Option& describe_preset(OptionList& options, const std::string& name, const std::string& help,
                        std::string& target);

}  // namespace fftpipe
