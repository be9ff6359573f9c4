#include <array>

#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "core/1_base/error.h"
#include "core/1_base/installation.h"

namespace streamscope::cli {

int openWindow(const std::string& file) {
  if (!installation::hasDisplay()) {
    throw Error(Fault::Machine, std::string(installation::kNoDisplayAdvice));
  }
  std::string program = installation::desktopProgram();
  std::string endOfOptions = "--";
  std::string argument = file;
  const std::array<char*, 4> argv{program.data(), endOfOptions.data(),
                                  file.empty() ? nullptr : argument.data(), nullptr};
  ::execv(program.c_str(), argv.data());
  throw Error(Fault::Machine,
              fmt::format("cannot start {}; 'streamscope doctor' says what is missing", program));
}

}  // namespace streamscope::cli
