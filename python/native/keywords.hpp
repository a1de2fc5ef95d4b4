// The commands' options, under the names that Python gives them.
#pragma once

#include <map>

#include "commands/common/options.hpp"
#include "fftpipe/job.hpp"

namespace fftpipe::python {

/// For `spell_settings_with`: in backquotes, and with an underscore after one of Python's own words.
std::string spell_keyword(std::string_view setting);
std::string keyword_of(const Option& option);

/// Of the transform commands, by name.
std::map<std::string, std::string> summaries();
/// Only their descriptions: they cannot be set.
std::vector<Option> options_of(const std::string& command);

/// `values` are by keyword, and as the command line would have them. Throws `UsageError` for wrong ones.
Job parse_job(const std::string& command, const std::map<std::string, std::string>& values);

}  // namespace fftpipe::python
