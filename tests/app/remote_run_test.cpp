#include <csignal>

#include <nlohmann/json.hpp>

#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/7_session/remote/bundle.h"
#include "core/7_session/run/backend.h"
#include "core/7_session/run/warm_worker.h"
#include "tests/app/command_line.h"
#include "tests/support/ssh_server.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* kHost = SshServer::kHost;

class RemoteRun : public CommandLine {
 protected:
  [[nodiscard]] Outcome runThere(const std::string& host = kHost) const {
    return streamscope({"run", scenario, "--remote=" + host, "-o", folder / "run.sstrace"});
  }

  /// Calls `whenRunning` once the worker has started, and keeps its pid.
  RunOutcome runAnd(const std::function<void()>& whenRunning, const Remote& remote = {kHost},
                    WarmWorker* warm = nullptr) {
    const auto onProgress = [&](const Progress& progress) {
      worker = std::stoi(progress.activity.substr(progress.activity.find(' ')));
      whenRunning();
    };
    return runScenario({{"test", "steps: [kernel: {duration: 1ms}]"}}, {.remote = remote},
                       {.onProgress = onProgress, .stop = stopper.get_token(), .warm = warm})
        .outcome;
  }

  SshServer server;
  ScopedVariable reply{"FAKE_WORKER", recording};
  std::stop_source stopper;
  pid_t worker = 0;
};

TEST_F(RemoteRun, BringsBackTheTraceThroughWhateverTheLoginPrints) {
  server.installScript("exec '" + installation::commandLine().native() + "' \"$@\"");
  std::ignore = server.home.with(".bashrc", "printf 'Welcome, and no line end'\n");
  const Outcome result = runThere();
  EXPECT_EQ(result.code, 0) << result.errors;
  EXPECT_THAT(result.out, HasSubstr("measured on NVIDIA"));
  const Trace trace = openTrace(folder / "run.sstrace");
  EXPECT_EQ(dump(trace), dump(everyStep()));
  EXPECT_EQ(trace.info.scenario.text, contentsOf(scenario));
}

TEST_F(RemoteRun, SweepsOnTheGpuThere) {
  server.install();
  const Outcome result = streamscope(
      {"sweep", "chunked-pipeline", "--vary", "chunks=1,2,4", "--remote", kHost, "--json"});
  ASSERT_EQ(result.code, 0) << result.errors;
  const auto sweep = nlohmann::json::parse(result.out);
  EXPECT_EQ(sweep["source"]["kind"], "measured");
  EXPECT_EQ(sweep["points"].size(), 3);
}

TEST_F(RemoteRun, NeverFallsBackToTheSimulator) {
  server.install();
  const ScopedVariable noCupti("FAKE_WORKER", "lack-a-library");
  expectOneError(runThere(), 3, "on gpu-box: the GPU worker cannot load a library");
  expectOneError(streamscope({"run", scenario, "--remote", kHost, "--backend", "sim"}), 2,
                 "--remote names a GPU");
}

TEST_F(RemoteRun, SaysThatTheWorkerThereDied) {
  server.install();
  const ScopedVariable killed("FAKE_WORKER", "be-killed");
  expectOneError(runThere(), 3, "on gpu-box: the GPU worker was killed by signal 9");
}

TEST_F(RemoteRun, AHostIsNeverAnOptionOrShellText) {
  const std::string mark = folder / "ran";
  for (const std::string& host :
       {"-oProxyCommand=touch " + mark, "box;touch " + mark, "$(touch " + mark + ")",
        std::string("me@-box"), std::string("a b"), std::string("-v"), std::string()}) {
    expectOneError(streamscope({"run", scenario, "--remote", host}), 2,
                   host.starts_with('-') ? "" : "is not a host");
  }
  expectOneError(runThere("-v"), 2, "'-v' is not a host");
  EXPECT_FALSE(isPresent(mark));
}

TEST_F(RemoteRun, AnUnknownHostKeyIsRefused) {
  server.install();
  expectOneError(runThere(SshServer::kStranger), 3,
                 "cannot connect to stranger: Host key verification failed; run 'ssh stranger'");
}

TEST_F(RemoteRun, SaysWhyItCannotConnect) {
  server.stop();
  expectOneError(runThere(), 3, "Connection refused");
  const ScopedVariable noSsh("PATH", folder / "");
  expectOneError(runThere(), 3, "install OpenSSH's client");
}

TEST_F(RemoteRun, AnotherVersionIsNamedAndGivenNoWork) {
  const std::string heard = folder / "heard";
  server.installScript("if [ $1 = --version ]; then echo Streamscope 9.9.9; else echo $$ >" +
                       heard + ".pid; cat >" + heard + "; fi");
  expectOneError(runThere(), 3,
                 "gpu-box has Streamscope 9.9.9, and this is " + installation::producer());
  if (isPresent(heard)) {
    EXPECT_TRUE(comesToAnEnd(std::stoi(contentsOf(heard + ".pid"))));
    EXPECT_EQ(contentsOf(heard), "");
  }
}

TEST_F(RemoteRun, AMissingStreamscopeIsCopiedThereOnRequest) {
  const ScopedVariable bundle("STREAMSCOPE_BUNDLE", server.bundle());
  expectOneError(runThere(), 3, "gpu-box has no Streamscope; 'streamscope deploy gpu-box' copies");
  EXPECT_THAT(streamscope({"doctor", "--remote", kHost}).out, HasSubstr("missing  remote"));
  EXPECT_THAT(server.home.list(), ElementsAre("bin"));

  EXPECT_EQ(streamscope({"deploy", kHost}).code, 0);
  EXPECT_EQ(runThere().code, 0);
  EXPECT_THAT(streamscope({"doctor", "--remote", kHost}).out,
              HasSubstr("ok       GPU       NVIDIA"));
}

TEST_F(RemoteRun, OnATerminalTheCopyIsOffered) {
  const ScopedVariable bundle("STREAMSCOPE_BUNDLE", server.bundle());
  const auto answering = [&](const std::string& answer) {
    const std::string command =
        "'" + installation::commandLine().native() + "' run two-kernels --remote gpu-box";
    ChildProcess terminal("script", {"-qc", command, "/dev/null"}, answer + "\n");
    std::string shown;
    while (
        terminal.exchange(std::chrono::seconds(1), [&](std::string_view text) { shown += text; })) {
    }
    return shown;
  };
  EXPECT_THAT(answering("n"), AllOf(HasSubstr("there? [y/N]"), HasSubstr("streamscope deploy")));
  EXPECT_THAT(server.home.list(), ElementsAre("bin"));
  EXPECT_THAT(answering("y"),
              AllOf(HasSubstr("Copied Streamscope"), HasSubstr("measured on NVIDIA")));
}

TEST_F(RemoteRun, ABadBundleReplacesNothing) {
  const std::string good = server.bundle();
  copyBundle(good, {kHost});
  const std::string whole = contentsOf(good);
  expectOneError(streamscope({"deploy", kHost, "--bundle",
                              folder.with("cut.tar.gz", whole.substr(0, whole.size() / 2))}),
                 3, "it cannot be unpacked");
  runProgram("tar", {"-czf", folder / "other.tar.gz", scenario});
  expectOneError(streamscope({"deploy", kHost, "--bundle", folder / "other.tar.gz"}), 3,
                 "it is not a bundle");
  EXPECT_EQ(std::ranges::distance(
                std::filesystem::directory_iterator(server.home / ".local/share/streamscope")),
            1);
  EXPECT_EQ(runThere().code, 0);
}

TEST_F(RemoteRun, CancellingEndsTheWorkerThere) {
  server.install();
  const ScopedVariable hanging("FAKE_WORKER", "hang");
  EXPECT_EQ(runAnd([&] { stopper.request_stop(); }).failure.value().fault(), Fault::Cancelled);
  EXPECT_TRUE(comesToAnEnd(worker));
}

TEST_F(RemoteRun, ABrokenConnectionIsSaidAndLeavesNothingRunning) {
  server.install();
  const ScopedVariable hanging("FAKE_WORKER", "hang");
  const RunOutcome outcome = runAnd([&] { server.signalConnections(SIGKILL); });
  EXPECT_THAT(outcome.failure.value().what(), StartsWith("the connection to gpu-box was lost"));
  EXPECT_TRUE(comesToAnEnd(worker));
}

TEST_F(RemoteRun, BothEndsGiveUpOnANetworkThatFallsSilent) {
  server.install();
  const ScopedVariable hanging("FAKE_WORKER", "hang");
  const RunOutcome outcome =
      runAnd([&] { server.signalConnections(SIGSTOP); }, {.host = kHost, .silence = 2 * kSecond});
  EXPECT_THAT(outcome.failure.value().what(), HasSubstr("was lost: it did not respond for 2 s"));
  EXPECT_TRUE(comesToAnEnd(worker));  // Though its server, being stopped, has closed nothing.
}

TEST_F(RemoteRun, AQuietWorkerIsNotTakenForALostOne) {
  server.install();
  const ScopedVariable hanging("FAKE_WORKER", "hang");
  std::jthread later;
  const RunOutcome outcome = runAnd(
      [&] {
        later = std::jthread([&] {
          std::this_thread::sleep_for(std::chrono::seconds(5));
          stopper.request_stop();
        });
      },
      {.host = kHost, .silence = 3 * kSecond});
  EXPECT_EQ(outcome.failure.value().fault(), Fault::Cancelled) << outcome.failure->what();
}

TEST_F(RemoteRun, TheWorkerThereIsKeptForTheNextRunUntilReleased) {
  server.install();
  WarmWorker warm;
  ASSERT_TRUE(runAnd([] {}, {kHost}, &warm).trace);
  const pid_t first = worker;
  ASSERT_TRUE(runAnd([] {}, {kHost}, &warm).trace);
  EXPECT_EQ(worker, first);
  warm.release();
  EXPECT_TRUE(comesToAnEnd(worker));
}

}  // namespace
}  // namespace streamscope::test
