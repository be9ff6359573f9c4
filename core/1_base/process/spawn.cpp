#include "core/1_base/process/spawn.h"

#include <algorithm>
#include <system_error>

#include <spawn.h>
#include <unistd.h>

namespace streamscope {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// `variables` replace those of the same names.
void addEnvironment(std::vector<std::string>& variables) {
  const std::vector<std::string> given = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    if (std::ranges::none_of(given,
                             [&](const std::string& own) { return own.starts_with(name); })) {
      variables.emplace_back(text);
    }
  }
}

}  // namespace

pid_t spawn(std::vector<std::string> command, SpawnOptions options) {
  addEnvironment(options.variables);
  posix_spawn_file_actions_t files{};
  ::posix_spawn_file_actions_init(&files);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (const int replacement = options.streams.at(standard); replacement >= 0) {
      ::posix_spawn_file_actions_adddup2(&files, replacement, standard);
    }
  }
  sigset_t restored{};
  sigemptyset(&restored);
  if (options.restoredSignal != 0) {
    sigaddset(&restored, options.restoredSignal);
  }
  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &restored);
  if (options.blockedSignals) {
    ::posix_spawnattr_setsigmask(&attributes, &*options.blockedSignals);
  }
  ::posix_spawnattr_setflags(
      &attributes,
      static_cast<short>(POSIX_SPAWN_SETSIGDEF | (options.ownSession ? POSIX_SPAWN_SETSID : 0) |
                         (options.blockedSignals ? POSIX_SPAWN_SETSIGMASK : 0)));
  pid_t pid = 0;
  const int code = ::posix_spawnp(&pid, command.front().c_str(), &files, &attributes,
                                  pointersTo(command).data(), pointersTo(options.variables).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  if (code != 0) {
    throw Error(options.fault, "cannot start {}: {}", command.front(),
                std::generic_category().message(code));
  }
  return pid;
}

}  // namespace streamscope
