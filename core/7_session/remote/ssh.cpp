#include "core/7_session/remote/ssh.h"

#include <algorithm>
#include <csignal>

#include <fmt/core.h>

#include "core/1_base/text.h"

namespace streamscope {

void checkHost(std::string_view host) {
  constexpr std::size_t kLongest = 300;
  const auto isAllowed = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           contains("._-@:%+[]", {&c, 1});
  };
  const std::string_view name = host.substr(host.starts_with("ssh://") ? 6 : 0);
  if (name.empty() || name.size() > kLongest || name.starts_with('-') || contains(name, "@-") ||
      !std::ranges::all_of(name, isAllowed)) {
    throw Error(Fault::BadInput,
                "'{}' is not a host; give HOST, USER@HOST, ssh://USER@HOST:PORT or a "
                "name from ~/.ssh/config",
                elided(host, 60));
  }
}

std::unique_ptr<ChildProcess> startSsh(const Remote& remote, std::string_view script,
                                       std::vector<std::string> options) {
  checkHost(remote.host);
  // A terminal would garble the frames, and each of these settings would keep the script from
  // running or from its input. An ssh before 8.7 lacks some. Its list of what to ignore replaces
  // the user's own, and so must take in everything.
  for (const char* setting : {"IgnoreUnknown=*", "RemoteCommand=none", "SessionType=default",
                              "StdinNull=no", "ForkAfterAuthentication=no"}) {
    options.insert(options.end(), {"-o", setting});
  }
  options.insert(options.end(), {"-T", "--", remote.host, fmt::format("sh -c '{}'", script)});
  try {
    return std::make_unique<ChildProcess>(
        "ssh", std::move(options), "",
        remote.usesTerminal ? ChildProcess::Session::Ours : ChildProcess::Session::Own);
  } catch (const Error& error) {
    throw Error(error.fault(), "{}; install OpenSSH's client", error.what());
  }
}

void hangUp(ChildProcess& ssh) {
  ssh.closeInput();
  ssh.askToEnd(SIGHUP, std::chrono::milliseconds(500));
}

Error cannotConnect(const Remote& remote, std::string_view lastWords) {
  std::string advice;
  if (contains(lastWords, "Host key verification failed")) {
    advice =
        fmt::format("; run 'ssh {}' in a terminal, and check the key that it shows", remote.host);
  } else if (contains(lastWords, "Permission denied") && !remote.usesTerminal) {
    advice = "; the window needs a key that ssh can use without a terminal, as from ssh-agent";
  } else if (contains(lastWords, "Could not resolve") && contains(remote.host, ":")) {
    advice = "; write a port as ssh://HOST:PORT";
  }
  lastWords.remove_prefix(lastWords.starts_with("ssh: ") ? 5 : 0);
  lastWords.remove_suffix(lastWords.ends_with('.') ? 1 : 0);
  return {Fault::Machine,
          fmt::format("cannot connect to {}: {}{}", remote.host,
                      lastWords.empty() ? "ssh gave no reason" : lastWords, advice)};
}

}  // namespace streamscope
