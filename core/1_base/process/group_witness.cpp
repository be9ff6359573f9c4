#include "core/1_base/process/group_witness.h"

#include <array>
#include <csignal>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include "core/1_base/process/spawn.h"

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
  const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  try {
    pid_ =
        spawn({"/bin/cat"}, {.streams = {input.get(), nowhere.get(), -1}, .blockedSignals = all});
  } catch (const Error& /*noWitness*/) {
    pid_ = 0;  // Every signal is then passed on, and the program may get one twice.
  }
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
