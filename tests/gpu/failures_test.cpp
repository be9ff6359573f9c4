#include <csignal>
#include <fstream>
#include <thread>

#include <fmt/core.h>
#include <unistd.h>

#include "core/1_base/process/child_process.h"
#include "core/4_analysis/figures/summary.h"
#include "core/7_session/run/protocol.h"
#include "tests/gpu/gpu_test.h"

namespace streamscope::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// Left alone, it would fill the GPU for far longer than the tests may take.
RunRequest endless() {
  return {{"endless", "steps: [kernel: {duration: 3000s, blocks: 100000}]"}, 1, 3000 * kSecond};
}

/// Calls `act` once the measured run is under way.
ProgressSink duringTheRun(const std::function<void()>& act) {
  return [act](const Progress& progress) {
    if (progress.activity.starts_with("run")) {
      std::this_thread::sleep_for(100ms);
      act();
    }
  };
}

/// The processes that this one has started.
std::vector<pid_t> children() {
  std::vector<pid_t> pids;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::ifstream stat(entry.path() / "stat");
    std::string name;
    char state = 0;
    pid_t pid = 0;
    pid_t parent = 0;
    if (stat >> pid >> name >> state >> parent && parent == ::getpid()) {
      pids.push_back(pid);
    }
  }
  return pids;
}

class GpuFailure : public Gpu {
 protected:
  /// Another process's spin would take turns with this kernel, and stretch the run.
  static void expectGpuFree() {
    const Trace trace = measured("steps: [kernel: {duration: 20ms}]");
    EXPECT_LT(summarise(trace).wall, 21 * kMillisecond);
  }
};

TEST_F(GpuFailure, NoSpinOutlivesTheTimeOut) {
  const RunOutcome outcome = runOnGpu({{"slow", R"(
streams: {A: {}, B: {}}
steps:
  - kernel: {name: quick, stream: A, duration: 1ms}
  - kernel: {name: endless, stream: A, duration: 3000s}
  - callback: {stream: B, duration: 3000s}
  - host: {duration: 3000s}
  - kernel: {name: never issued})"},
                                       1,
                                       200 * kMillisecond});
  ASSERT_TRUE(outcome.failure && outcome.trace);
  EXPECT_EQ(outcome.failure->fault(), Fault::TimedOut);
  EXPECT_THAT(textsOf(outcome.trace->info.warnings),
              testing::Contains(HasSubstr("time-out of 200 ms")));
  EXPECT_LT(summarise(*outcome.trace).wall, 210 * kMillisecond);
  EXPECT_GT(op(*outcome.trace, "endless").end, 190 * kMillisecond);
  EXPECT_TRUE(opsLabelled(*outcome.trace, "never issued").empty());
}

TEST_F(GpuFailure, QueuedCopiesDoNotOutliveItEither) {
  const RunOutcome outcome = runOnGpu({{"copies", R"(
buffers: {h: {memory: pinned, size: 1GiB}, d: {memory: device, size: 1GiB}}
steps: [repeat: {times: 900, steps: [copy: {from: h, to: d}]}])"},
                                       1,
                                       100 * kMillisecond});
  ASSERT_TRUE(outcome.failure);
  EXPECT_THAT(outcome.failure->what(), HasSubstr("time-out of 100 ms, with work still queued"));
  expectGpuFree();
}

TEST_F(GpuFailure, CancellingFreesTheGpu) {
  std::stop_source stop;
  const RunOutcome outcome =
      runOnGpu(endless(), {duringTheRun([&] { stop.request_stop(); }), stop.get_token()});
  ASSERT_TRUE(outcome.failure);
  EXPECT_EQ(outcome.failure->fault(), Fault::Cancelled);
  expectGpuFree();
}

TEST_F(GpuFailure, AKilledWorkerIsReportedAndFreesTheGpu) {
  const RunOutcome outcome =
      runOnGpu(endless(), {duringTheRun([] { ::kill(children().at(0), SIGKILL); })});
  ASSERT_TRUE(outcome.failure);
  EXPECT_THAT(outcome.failure->what(), HasSubstr("was killed by signal 9"));
  expectGpuFree();
}

TEST_F(GpuFailure, TheWorkerStopsWhenItsInputCloses) {
  ChildProcess worker(installation::worker(), {}, encodeRequest(endless()));
  ReplyReader reply(duringTheRun([&] { worker.closeInput(); }));
  while (worker.exchange(1s, [&](std::string_view bytes) { reply.feed(bytes); })) {
  }
  EXPECT_EQ(worker.wait().exitCode, exitCode(Fault::Cancelled));
  expectGpuFree();
}

TEST_F(GpuFailure, AnImpossibleAllocationNamesTheBuffer) {
  for (const char* memory : {"pageable", "pinned", "mapped", "managed", "device"}) {
    const std::string scenario =
        fmt::format("buffers: {{huge: {{memory: {}, size: 900TB}}}}\nsteps: []", memory);
    EXPECT_THAT(errorOf([&] { measured(scenario); }),
                HasSubstr("out of memory: with 'huge' (900 TB"));
  }
  EXPECT_THAT(errorOf([] { measured("steps: [kernel: {name: greedy, shared_memory: 1GB}]"); }),
              HasSubstr("'greedy' asks for 1 GB of shared memory"));
}

}  // namespace
}  // namespace streamscope::test
