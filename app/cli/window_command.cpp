
#include <unistd.h>

#include "app/cli/commands.h"
#include "core/1_base/error.h"
#include "core/1_base/installation.h"

namespace streamscope::cli {

int openWindow(const std::string& file) {
  if (!installation::hasDisplay()) {
    throw Error(Fault::Machine, std::string(installation::kNoDisplayAdvice));
  }
  const std::string program = installation::desktopProgram();
  ::execl(program.c_str(), program.c_str(), "--", file.empty() ? nullptr : file.c_str(), nullptr);
  throw Error(Fault::Machine, "cannot start {}; 'streamscope doctor' says what is missing",
              program);
}

}  // namespace streamscope::cli
