#include <csignal>

#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "tests/app/command_line.h"
#include "tests/support/spooled.h"
#include "tests/support/ssh_server.h"

namespace streamscope::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class RemoteRecord : public CommandLine {
 protected:
  void SetUp() override {
    if (!isPresent(installation::recorder())) {
      GTEST_SKIP() << "needs a build with CUDA";
    }
    server.install();
  }

  [[nodiscard]] std::vector<std::string> recordingOf(const std::string& script) const {
    return {"record", "--remote", SshServer::kHost, "-o", output, "--", "sh", "-c", script};
  }

  /// Records a program that never ends, and that has left a process in a session of its own. Does
  /// `meddle` to `record` once that is so.
  Outcome meddleWithEndless(const std::function<void(pid_t)>& meddle) {
    ChildProcess record(
        installation::commandLine(),
        recordingOf(pretendToRun(3, folder) + "setsid sleep 600 & echo $$ $!; exec sleep 600"), "",
        ChildProcess::Session::Own);
    Outcome result;
    while (record.exchange(std::chrono::seconds(1), [&](std::string_view text) {
      result.out += text;
      if (result.out.ends_with('\n')) {
        meddle(record.pid());
      }
    })) {
    }
    const ChildProcess::Ending ending = record.wait();
    EXPECT_TRUE(comesToAnEnd(std::stoi(result.out)));
    EXPECT_TRUE(comesToAnEnd(std::stoi(result.out.substr(result.out.find(' ')))));
    return {ending.exitCode - ending.signal, result.out, record.errors()};
  }

  [[nodiscard]] bool leftNothingThere() const {
    return fs::is_empty(server.home / ".cache/streamscope");
  }

  static fs::path keptFolder(const std::string& errors) {
    const std::size_t start = errors.rfind("gpu-box:/") + std::string_view("gpu-box:").size();
    return errors.substr(start, errors.size() - start - 1);
  }

  SshServer server;
  std::string output = folder / "run.sstrace";
};

TEST_F(RemoteRecord, BringsBackTheStreamsTheEndingAndTheTrace) {
  const Outcome result = streamscope(
      recordingOf(pretendToRun(3, folder) + "echo $HOME; echo complaint >&2; cat; exit 7"));
  EXPECT_EQ(result.code, 7);
  EXPECT_EQ(result.out, server.home / "\n");
  EXPECT_THAT(result.errors, AllOf(StartsWith("complaint\n"), HasSubstr("Recorded 3 kernels"),
                                   HasSubstr("Wrote " + output), Not(HasSubstr(".cache"))));
  EXPECT_EQ(openTrace(output).ops.size(), 3);
  EXPECT_TRUE(leftNothingThere());
}

TEST_F(RemoteRecord, ArgumentsArriveAsTheyWereGiven) {
  const std::string work = server.home / "my runs; é $(x)";
  fs::create_directory(work);
  std::vector<std::string> arguments = recordingOf(R"(printf '%s|' "$PWD" "$@")");
  arguments.insert(arguments.begin() + 1, {"--cwd", "~/my runs; é $(x)"});
  arguments.insert(arguments.end(), {"sh", "a b", "", "$(echo no)", "`echo no`", "'\"\\", ";*\n",
                                     "--delay", "[1,2]"});
  const Outcome result = streamscope(arguments);
  EXPECT_EQ(result.code, 0) << result.errors;
  EXPECT_EQ(result.out,
            fs::canonical(work).native() + "|a b||$(echo no)|`echo no`|'\"\\|;*\n|--delay|[1,2]|");
}

TEST_F(RemoteRecord, WhatIsRefusedThereIsSaidHere) {
  expectOneError(
      streamscope({"record", "--remote", SshServer::kHost, "-o", output, "--", "no-such-program"}),
      2, "cannot start no-such-program");
  expectOneError(streamscope({"record", "--remote", SshServer::kHost, "-o", output, "--cwd",
                              "~/missing", "--", "sh"}),
                 2, "cannot run in ~/missing");
  EXPECT_FALSE(isPresent(output));
  EXPECT_TRUE(leftNothingThere());
}

TEST_F(RemoteRecord, CtrlCStopsTheProgramAndKeepsTheTrace) {
  const Outcome result = meddleWithEndless([](pid_t record) { ::killpg(record, SIGINT); });
  EXPECT_EQ(result.code, -SIGINT) << result.errors;
  EXPECT_EQ(openTrace(output).ops.size(), 3);
}

TEST_F(RemoteRecord, ALostConnectionEndsEveryProcessAndKeepsTheRecordingThere) {
  const Outcome result =
      meddleWithEndless([&](pid_t /*record*/) { server.signalConnections(SIGKILL); });
  expectOneError(result, 3, "the connection to gpu-box was lost");
  EXPECT_FALSE(isPresent(output));
  EXPECT_EQ(openTrace(keptFolder(result.errors) / "trace.sstrace").ops.size(), 3);
}

TEST_F(RemoteRecord, SoDoesKillingThisEnd) {
  EXPECT_EQ(meddleWithEndless([](pid_t record) { ::kill(record, SIGKILL); }).code, -SIGKILL);
  EXPECT_FALSE(leftNothingThere());
}

TEST_F(RemoteRecord, AFullDiskHereLeavesTheTraceThere) {
  fs::create_symlink("/dev/full", output);
  const Outcome result = streamscope(recordingOf(pretendToRun(3, folder)));
  expectOneError(result, 3, "the disk is full");
  EXPECT_EQ(openTrace(keptFolder(result.errors) / "trace.sstrace").ops.size(), 3);
}

}  // namespace
}  // namespace streamscope::test
