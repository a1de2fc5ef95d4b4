// The command line as plain data, and the documents that are generated from it.
#pragma once

#include <string>
#include <vector>

#include "commands/command.hpp"

namespace fftpipe {

/// One command, or one word that a command follows.
struct Topic {
    std::string path;  ///< such as "fftpipe batch stft"
    CommandText text;
    std::vector<Option> options;  ///< for reading only: they set nothing
    std::vector<CommandText> subcommands;
};

struct Outline {
    /// The program first, and each topic before those under it.
    std::vector<Topic> topics;
    /// What every command takes besides its own options.
    std::vector<Option> general_options;

    /// The options of a topic that begin with a dash, general ones included.
    std::vector<Option> dashed_options(const Topic& topic) const;
};

Outline outline_of_program();

bool takes_path(const Option& option);

/// `text` with `escape` put before each of `special`.
std::string escaped(std::string_view text, std::string_view special, std::string_view escape = "\\");

std::string man_page(const Outline& outline);
std::string bash_completions(const Outline& outline);
std::string zsh_completions(const Outline& outline);
std::string fish_completions(const Outline& outline);

}  // namespace fftpipe
