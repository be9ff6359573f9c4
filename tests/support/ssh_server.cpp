#include "tests/support/ssh_server.h"

#include <csignal>
#include <fstream>
#include <thread>

#include <arpa/inet.h>
#include <fmt/core.h>

#include "core/1_base/environment.h"
#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/1_base/process/descendants.h"
#include "core/1_base/text.h"

namespace streamscope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

void run(const std::string& program, const std::vector<std::string>& arguments) {
  if (const Outcome result = runProgram(program, arguments); result.code != 0) {
    throw std::runtime_error(program + ": " + result.errors);
  }
}

void makeExecutable(const fs::path& file) {
  fs::permissions(file, fs::perms::owner_all);
}

int freePort() {
  const Descriptor probe(::socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  if (::bind(probe.get(), reinterpret_cast<sockaddr*>(&address), size) != 0 ||
      ::getsockname(probe.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    throw std::runtime_error("there is no free port on loopback");
  }
  return ntohs(address.sin_port);
}

/// The system's, or the one that tools/setup.sh has unpacked.
fs::path serverProgram() {
  for (const fs::path& root : {fs::path("/"), installation::root().parent_path() / "sshd"}) {
    if (isPresent(root / "usr/sbin/sshd")) {
      return root / "usr/sbin/sshd";
    }
  }
  throw std::runtime_error("these tests need OpenSSH's server, which './dev test' fetches");
}

std::string procFile(pid_t pid, std::string_view name) {
  std::string text;
  std::getline(std::ifstream(fmt::format("/proc/{}/{}", pid, name)), text);
  return text;
}

void signalServers(pid_t parent, int signal) {
  for (const pid_t child : childrenOf(parent)) {
    if (procFile(child, "comm").starts_with("sshd")) {
      signalServers(child, signal);
      ::kill(child, signal);
    }
  }
}

}  // namespace

SshServer::SshServer() {
  const int port = freePort();
  const std::string here = files_ / "";
  for (const char* key : {"server-key", "user-key"}) {
    run("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", files_ / key});
  }
  fs::create_directory(home / "bin");
  const std::string configuration =
      files_.with("sshd_config", fmt::format(R"(
ListenAddress 127.0.0.1:{0}
HostKey {1}server-key
AuthorizedKeysFile {1}user-key.pub
PasswordAuthentication no
KbdInteractiveAuthentication no
StrictModes no
PermitUserRC no
PidFile none
AcceptEnv FAKE_WORKER
SetEnv HOME={2} PATH={2}bin:{1}tools STREAMSCOPE_WORKER={3} CUDA_VISIBLE_DEVICES=
)",
                                             port, here, home / "", FakeWorker::program()));
  // Its PATH must not lead to a Streamscope that is installed on this machine.
  fs::create_directory(files_ / "tools");
  for (const char* tool : {"cat", "cp", "env", "gzip", "head", "mkdir", "mktemp", "mv", "rm",
                           "setsid", "sh", "sleep", "tar", "xz"}) {
    fs::create_symlink(fs::path("/bin") / tool, fs::path(files_ / "tools") / tool);
  }

  std::ignore = files_.with("known_hosts",
                            fmt::format("{} {}", kHost, contentsOf(files_ / "server-key.pub")));
  std::ignore = files_.with("ssh_config", fmt::format(R"(
Host {2}
  HostKeyAlias {2}
Host *
  HostName 127.0.0.1
  Port {0}
  IdentityFile {1}user-key
  IdentityAgent none
  UserKnownHostsFile {1}known_hosts
  GlobalKnownHostsFile none
  KexAlgorithms curve25519-sha256
  BatchMode yes
  SendEnv FAKE_WORKER
  RequestTTY force
  RemoteCommand tmux attach
  StdinNull yes
  SessionType none
  ForkAfterAuthentication yes
  IgnoreUnknown UseKeychain
  UseKeychain yes
)",
                                                      port, here, kHost));
  fs::create_directory(files_ / "bin");
  makeExecutable(files_.with(
      "bin/ssh", fmt::format("#!/bin/sh\nexec /usr/bin/ssh -F {}ssh_config \"$@\"\n", here)));
  path_.emplace("PATH", fmt::format("{}bin:{}", here, environmentVariable("PATH")));

  if (::geteuid() == 0) {
    fs::create_directories(
        "/run/sshd");  // In which a server that root starts confines its clients.
  }
  server_.emplace(serverProgram(), std::vector<std::string>{"-D", "-e", "-f", configuration}, "");
  while (!contains(server_->errors(), "Server listening")) {
    if (!server_->exchange(1s, [](std::string_view /*output*/) {})) {
      throw std::runtime_error("sshd does not start: " + server_->errors());
    }
  }
}

SshServer::~SshServer() {
  stop();
}

void SshServer::stop() {
  signalConnections(SIGKILL);
  server_.reset();
}

void SshServer::signalConnections(int signal) const {
  if (server_) {
    signalServers(server_->pid(), signal);
  }
}

void SshServer::install() const {
  fs::create_symlink(installation::commandLine(), home / "bin/streamscope");
}

void SshServer::installScript(const std::string& script) const {
  makeExecutable(home.with("bin/streamscope", "#!/bin/sh\n" + script + "\n"));
}

std::string SshServer::bundle() const {
  fs::create_directories(files_ / "bundle/bin");
  fs::create_directories(files_ / "bundle/share/streamscope");
  std::ignore = files_.with("bundle/share/streamscope/bundled", "");
  std::ignore = files_.with("bundle/bin/streamscope-worker", "");
  makeExecutable(files_.with(
      "bundle/bin/streamscope",
      fmt::format("#!/bin/sh\nexec '{}' \"$@\"\n", installation::commandLine().native())));
  run("tar", {"-czf", files_ / "bundle.tar.gz", "-C", files_ / "", "bundle"});
  return files_ / "bundle.tar.gz";
}

bool comesToAnEnd(pid_t pid) {
  for (int tries = 0; tries < 3000; ++tries) {
    if (const std::string status = procFile(pid, "stat");
        status.empty() || contains(status, ") Z ")) {
      return true;
    }
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

}  // namespace streamscope::test
