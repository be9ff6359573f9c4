#pragma once

#include <span>
#include <string>
#include <vector>

namespace streamscope::cli {

/// The command line's grammar, from which its manual page and its completions follow.
struct Usage {
  struct Option {
    std::vector<std::string> names;  ///< "-o" and "--output"; none for a positional argument.
    std::string value;               ///< "FILE"; empty for a flag.
    std::vector<std::string> choices;
    std::string help;
    bool required = false;
  };
  struct Command {
    std::string name;
    std::string help;
    std::vector<Option> options;
  };

  std::vector<Command> commands;
};

/// streamscope(1), in roff.
std::string manualPage(const Usage& usage);

/// What can stand for the last of `words`, which follow "streamscope": one to a line, after a line
/// that says "files" if a file's name can too, "hosts" if a host's name can, and otherwise "words".
std::string completions(const Usage& usage, std::span<const std::string> words);

}  // namespace streamscope::cli
