// The real worker and the real recorder, killed at random moments.

#include <csignal>
#include <random>
#include <thread>

#include "core/1_base/installation.h"
#include "core/1_base/process/child_process.h"
#include "core/1_base/process/descendants.h"
#include "core/4_ingest/open_trace.h"
#include "tests/gpu/gpu_test.h"

namespace streamscope::test {
namespace {

using namespace std::chrono_literals;
using testing::AnyOf;
using testing::Contains;
using testing::HasSubstr;

class Killing : public Gpu {
 protected:
  /// Runs `streamscope`, and kills its child at a random moment within `span`.
  Outcome killingChildOf(const std::vector<std::string>& arguments, std::chrono::nanoseconds span) {
    ChildProcess command(installation::commandLine(), arguments, "");
    while (childrenOf(command.pid()).empty() && !command.hasEnded()) {
      std::this_thread::sleep_for(1ms);
    }
    std::this_thread::sleep_for(span * std::uniform_real_distribution(0.0, 1.0)(dice));
    for (const pid_t child : childrenOf(command.pid())) {
      ::kill(child, SIGKILL);
    }
    while (command.exchange(1s, [](std::string_view /*output*/) {})) {
    }
    const ChildProcess::Ending ending = command.wait();
    return {ending.exitCode - ending.signal, {}, command.errors()};
  }

  std::mt19937 dice;
  Folder folder;
};

TEST_F(Killing, TheWorkerGivesAWholeTraceOrAnErrorAndKeepsTheOldFile) {
  const std::string scenario =
      folder.with("s.yaml", "steps: [repeat: {times: 20000, steps: [kernel: {duration: 5us}]}]");
  const std::vector<std::string> run{"run", scenario, "--backend",
                                     "gpu", "-o",     folder / "out.sstrace"};
  const auto start = std::chrono::steady_clock::now();
  ASSERT_EQ(runProgram(installation::commandLine(), run).code, 0);
  const auto whole = std::chrono::steady_clock::now() - start;
  int killed = 0;
  for (int round = 0; round < 12; ++round) {
    const std::string output = folder.with("out.sstrace", "old");
    if (const Outcome result = killingChildOf(run, whole); result.code == 0) {
      EXPECT_EQ(openTrace(output).ops.size(), 20'000);
    } else {
      ++killed;
      EXPECT_THAT(result.errors, HasSubstr("error: the GPU worker was killed by signal 9"));
      EXPECT_EQ(contentsOf(output), "old");
    }
  }
  EXPECT_GT(killed, 0);
}

TEST_F(Killing, TheRecorderLeavesWhatItHadWrittenWithAWarning) {
  const std::string program = installation::root() / "tests/cuda-program";
  int withWork = 0;
  for (int round = 0; round < 12; ++round) {
    const std::string output = folder / (std::to_string(round) + ".sstrace");
    const Outcome result = killingChildOf({"record", "-o", output, "--", program, "steady"}, 3s);
    EXPECT_THAT(result.code, AnyOf(-SIGKILL, 0)) << result.errors;
    if (const Trace trace = openTrace(output); result.code != 0 && !trace.ops.empty()) {
      ++withWork;
      EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("ended unexpectedly")));
    }
  }
  EXPECT_GT(withWork, 0);
}

}  // namespace
}  // namespace streamscope::test
