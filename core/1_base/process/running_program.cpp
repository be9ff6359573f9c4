#include "core/1_base/process/running_program.h"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>
#include <sys/wait.h>

#include "core/1_base/text.h"

namespace streamscope {

RunningProgram::Ending RunningProgram::Ending::of(int status) {
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)}
                             : Ending{.exitCode = WEXITSTATUS(status)};
}

std::string RunningProgram::Ending::describe() const {
  return signal != 0 ? fmt::format("was killed by signal {} ({})", signal, ::strsignal(signal))
                     : fmt::format("ended with exit code {}", exitCode);
}

std::string_view RunningProgram::lastError() const {
  const std::string_view text = trimmed(errors_);
  return text.substr(text.rfind('\n') + 1);
}

void RunningProgram::addErrors(std::string_view text) {
  constexpr std::size_t kBytesKept = 2000;
  errors_ += text;
  errors_.erase(0, errors_.size() - std::min(errors_.size(), kBytesKept));
  if (onErrors) {
    onErrors(text);
  }
}

}  // namespace streamscope
