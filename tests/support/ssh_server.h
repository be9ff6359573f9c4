#pragma once

#include <optional>
#include <string>

#include "core/1_base/process/child_process.h"
#include "tests/support/support.h"

namespace streamscope::test {

/// A real OpenSSH server on loopback, with keys and a home folder of its own. While it lives, `ssh`
/// reads a configuration in which `kHost` is that server, and nothing of the user's.
///
/// Its worker is fake_worker.cpp, which does as $FAKE_WORKER says here.
class SshServer {
 public:
  static constexpr const char* kHost = "gpu-box";
  /// The same server, under a name whose key is not known.
  static constexpr const char* kStranger = "stranger";

  /// It has no Streamscope at first.
  SshServer();
  SshServer(const SshServer&) = delete;
  SshServer& operator=(const SshServer&) = delete;
  ~SshServer();

  /// Puts the Streamscope under test on its PATH.
  void install() const;
  /// Puts a shell script there in its place.
  void installScript(const std::string& script) const;
  /// An archive with the shape of a bundle, and the command line under test inside.
  [[nodiscard]] std::string bundle() const;

  /// To the processes that serve its connections: SIGKILL breaks those, and SIGSTOP silences them.
  void signalConnections(int signal) const;
  void stop();

  Folder home;

 private:
  Folder files_;
  std::optional<ChildProcess> server_;
  std::optional<ScopedVariable> path_;
};

/// Whether the process ends within half a minute.
bool comesToAnEnd(pid_t pid);

}  // namespace streamscope::test
