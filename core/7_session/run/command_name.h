#pragma once

#include <span>
#include <string>

namespace streamscope {

/// All that a trace keeps of a command line, since other arguments can be secrets.
struct CommandName {
  std::string program;
  /// The script, module or program that it runs, if it is an interpreter or a launcher.
  std::string subject;

  /// "python train.py", or "solver".
  [[nodiscard]] std::string title() const {
    return subject.empty() ? program : program + " " + subject;
  }
};

/// It looks at the files that the arguments name. `command` is not empty.
CommandName nameOfCommand(std::span<const std::string> command);

}  // namespace streamscope
