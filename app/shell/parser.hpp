#pragma once

#include <memory>

#include "commands/command.hpp"

namespace fftpipe {

/// Returns the command to run with its options set, or nothing once help or the version has been printed.
/// Throws `UsageError`.
std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv, Invocation& invocation);

}  // namespace fftpipe
