#include "core/1_base/process/descendants.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace streamscope {

std::vector<pid_t> childrenOf(pid_t parent) {
  std::vector<pid_t> found;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
    std::string line;  // "PID (NAME) STATE PARENT …", where NAME can hold anything.
    std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
    pid_t pid = 0;
    pid_t itsParent = 0;
    char state = 0;
    std::istringstream(line) >> pid;
    std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> itsParent;
    if (pid > 0 && itsParent == parent) {
      found.push_back(pid);
    }
  }
  return found;
}

void adoptOrphans() {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void killDescendants() {
  for (bool killedAny = true; killedAny;) {
    std::vector<pid_t> killed = childrenOf(::getpid());
    std::erase_if(killed, [](pid_t child) { return ::kill(child, SIGKILL) != 0; });
    for (const pid_t child : killed) {
      TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
    }
    killedAny = !killed.empty();
  }
}

}  // namespace streamscope
