#include <csignal>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/7_session/run/backend.h"
#include "core/7_session/run/protocol.h"
#include "core/7_session/run/warm_worker.h"
#include "core/7_session/run/worker_client.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RunRequest anyRequest() {
  return {{"s.yaml", "steps: [kernel: {}]", {"v", {"a=1", "b=2"}}}, 3, 5 * kMillisecond, false};
}

void expectFailure(const RunOutcome& outcome, Fault fault, const std::string& message) {
  EXPECT_FALSE(outcome.trace);
  ASSERT_TRUE(outcome.failure);
  EXPECT_EQ(outcome.failure->fault(), fault);
  EXPECT_THAT(outcome.failure->what(), HasSubstr(message));
}

std::string partialRunReply() {
  std::string bytes;
  ReplyWriter writer([&](std::string_view piece) { bytes += piece; });
  writer.progress({1, 3, "warming up"});
  writer.outcome({everyStep(), Error(Fault::TimedOut, "too slow")});
  return bytes;
}

TEST(Protocol, ARequestArrivesWholeHoweverItIsCut) {
  FrameReader frames;
  std::optional<RunRequest> request;
  for (const char byte : encodeRequest(anyRequest())) {
    ASSERT_FALSE(request);
    frames.feed({&byte, 1});
    request = decodeRequest(frames);
  }
  EXPECT_EQ(request, anyRequest());
}

TEST(Protocol, AReplyCarriesProgressATraceAndAFailure) {
  std::vector<std::string> heard;
  ReplyReader reader([&](const Progress& progress) { heard.push_back(progress.activity); });
  for (const char byte : partialRunReply()) {
    reader.feed({&byte, 1});
  }
  const RunOutcome outcome = reader.finish();
  EXPECT_THAT(heard, ElementsAre("warming up"));
  ASSERT_TRUE(outcome.trace && outcome.failure);
  EXPECT_EQ(dump(*outcome.trace), dump(everyStep()));
  EXPECT_EQ(outcome.failure->fault(), Fault::TimedOut);
}

TEST(Protocol, AReplySavedAsItIsIsATraceFile) {
  const Folder folder;
  EXPECT_EQ(dump(openTrace(folder.with("reply", partialRunReply()))), dump(everyStep()));
}

TEST(Protocol, HalfATraceIsNoTrace) {
  const std::string bytes = partialRunReply();
  ReplyReader reader({});
  reader.feed(bytes.substr(0, bytes.size() * 3 / 4));
  EXPECT_FALSE(reader.finish().trace);
}

TEST(WorkerClient, SendsARequestLargerThanAPipeHolds) {
  const FakeWorker worker(dataFile("every-step.sstrace"));
  RunRequest request;
  for (unsigned i = 0; i < 400'000; ++i) {
    request.scenario.text += std::to_string(i * 2'654'435'761U);
  }
  const RunOutcome outcome = runOnGpu(request);
  ASSERT_TRUE(outcome.trace);
  EXPECT_TRUE(outcome.trace->info.scenario == request.scenario);
}

TEST(WorkerClient, SaysHowTheWorkerFailed) {
  const auto outcomeOf = [](const char* behaviour) {
    const FakeWorker worker(behaviour);
    return runOnGpu(anyRequest());
  };
  expectFailure(outcomeOf("be-killed"), Fault::Machine, "was killed by signal 9");
  expectFailure(outcomeOf("talk-nonsense"), Fault::Machine, "cannot read the GPU worker's reply");
  expectFailure(outcomeOf("run-out-of-memory"), Fault::Machine, "'d' is too large");
  expectFailure(outcomeOf("lack-a-library"), Fault::MissingLibrary, "libcupti.so.13");
  expectFailure(runOnGpu({}, {.worker = "/no/such/worker"}), Fault::NoGpu, "built without CUDA");
}

TEST(WorkerClient, CancellingLeavesNoWorker) {
  const FakeWorker worker("hang");
  std::stop_source stop;
  int pid = 0;
  const auto cancel = [&](const Progress& progress) {
    pid = std::stoi(progress.activity.substr(4));
    stop.request_stop();
  };
  expectFailure(runOnGpu({}, {cancel, stop.get_token()}), Fault::Cancelled, "cancelled");
  ASSERT_GT(pid, 0);
  EXPECT_EQ(::kill(pid, 0), -1);
}

TEST(WorkerClient, StopsAWorkerThatHangs) {
  const FakeWorker worker("hang");
  expectFailure(runOnGpu(anyRequest(), {.grace = 50 * kMillisecond}), Fault::TimedOut,
                "did not respond");
}

/// The process that served the run.
int servedBy(WarmWorker& warm, const std::string& scenario) {
  int pid = 0;
  const auto listen = [&](const Progress& progress) {
    pid = std::stoi(progress.activity.substr(4));
  };
  wholeTrace(runScenario({{"s", scenario}}, {Backend::Gpu}, {.onProgress = listen, .warm = &warm})
                 .outcome);
  return pid;
}

TEST(WarmWorker, IsKeptUnlessTheRunNeedsAFreshProcess) {
  const FakeWorker worker(dataFile("every-step.sstrace"));
  WarmWorker warm;
  const int first = servedBy(warm, "steps: [kernel: {}]");
  EXPECT_EQ(servedBy(warm, "steps: [kernel: {duration: 2ms}]"), first);
  EXPECT_NE(servedBy(warm, "settings: {connections: 2}\nsteps: [kernel: {}]"), first);
  EXPECT_EQ(::kill(first, 0), -1);
  EXPECT_TRUE(warm.holdsGpu());

  const std::string cold =
      "steps: [repeat: {times: 16, as: i, steps: [kernel: {name: k$i, cold: true}]}]";
  const int loading = servedBy(warm, cold);
  EXPECT_EQ(servedBy(warm, cold), loading);
  EXPECT_NE(servedBy(warm, cold), loading);
}

TEST(WarmWorker, OneThatDiedWhileIdleIsReplaced) {
  const FakeWorker worker(dataFile("every-step.sstrace"));
  WarmWorker warm;
  const int first = servedBy(warm, "steps: [kernel: {}]");
  ASSERT_EQ(::kill(first, SIGKILL), 0);
  siginfo_t ended{};
  ::waitid(P_PID, first, &ended, WEXITED | WNOWAIT);
  EXPECT_NE(servedBy(warm, "steps: [kernel: {}]"), first);
}

TEST(WarmWorker, ReleasingEndsTheProcess) {
  const FakeWorker worker(dataFile("every-step.sstrace"));
  int pid = 0;
  {
    WarmWorker warm;
    pid = servedBy(warm, "steps: [kernel: {}]");
    warm.release();
    EXPECT_FALSE(warm.holdsGpu());
  }
  EXPECT_EQ(::kill(pid, 0), -1);
}

TEST(RealWorker, SaysWhyThereIsNoGpu) {
  if (!isPresent(installation::worker())) {
    GTEST_SKIP() << "this build has no CUDA";
  }
  const ScopedVariable noGpu("CUDA_VISIBLE_DEVICES", "");
  const RunOutcome outcome = runOnGpu({{.text = "steps: [kernel: {}]"}});
  expectFailure(outcome, Fault::NoGpu, "");
  EXPECT_THAT(outcome.failure->what(),
              testing::ContainsRegex("NVIDIA driver|CUDA_VISIBLE_DEVICES"));
  expectFailure(runOnGpu({{"s.yaml", "steps: [kernal]"}}), Fault::BadInput, "s.yaml:1:9:");
}

}  // namespace
}  // namespace streamscope::test
