// Recipes as JSON, and those of data/presets, which are built in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dsp/recipe.hpp"

namespace fftpipe {

std::vector<std::string> preset_names();

/// The file of a built-in preset. Empty for any other name.
std::string_view preset_text(const std::string& name);

/// Throws `UsageError`, which begins with `name`, for anything that the format does not have.
Recipe parse_preset(std::string_view text, const std::string& name);

}  // namespace fftpipe
