#include "core/1_base/process/group_witness.h"

#include <array>
#include <csignal>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

namespace streamscope {
namespace {

unsigned long long pendingIn(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string word; status >> word && word != "ShdPnd:";) {
  }
  unsigned long long signals = 0;
  status >> std::hex >> signals;
  return signals;
}

}  // namespace

// It is another program than this one, so that `pkill streamscope` does not reach it.
void GroupWitness::start() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    return;
  }
  const Descriptor input(ends[0]);
  lifeline_ = Descriptor(ends[1]);
  sigset_t all{};
  sigfillset(&all);
  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &all);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t files{};
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, input.get(), STDIN_FILENO);
  ::posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  std::string name = "/bin/cat";
  const std::array<char*, 2> arguments{name.data()};
  if (::posix_spawn(&pid_, name.c_str(), &files, &attributes, arguments.data(), &arguments[1]) !=
      0) {
    pid_ = 0;
  }
  ::posix_spawn_file_actions_destroy(&files);
  ::posix_spawnattr_destroy(&attributes);
}

void GroupWitness::stop() {
  if (const pid_t child = std::exchange(pid_, 0); child != 0) {
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
  }
}

bool GroupWitness::alsoGot(int signal) {
  const unsigned long long bit = 1ULL << static_cast<unsigned>(signal - 1);
  if ((got_ & bit) == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));  // Members get it one by one.
    if (const unsigned long long pending = pendingIn(pid_); pending != 0) {
      got_ |= pending;
      stop();
      start();
    }
  }
  return (std::exchange(got_, got_ & ~bit) & bit) != 0;
}

}  // namespace streamscope
