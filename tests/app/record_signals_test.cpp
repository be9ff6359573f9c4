// A recorded program meets signals as it does alone, and its trace is whole however it ends.

#include <csignal>

#include "core/1_base/files.h"
#include "core/1_base/process/signals.h"
#include "core/4_ingest/open_trace.h"
#include "tests/app/command_line.h"

namespace streamscope::test {
namespace {

class RecordSignals : public CommandLine {
 protected:
  void SetUp() override {
    if (!isPresent(program)) {
      GTEST_SKIP() << "needs a build with CUDA";
    }
  }

  /// In a process group of its own, with no signal ignored and no core file.
  static Outcome isolated(std::vector<std::string> command) {
    command.insert(command.begin(),
                   {"-c", R"(ulimit -c 0; exec setsid env --default-signal "$@")", "sh"});
    return runProgram("sh", command);
  }

  [[nodiscard]] Outcome recorded(const std::string& mode, int signal) const {
    return isolated({installation::commandLine(), "record", "-o", output, "--", program, mode,
                     std::to_string(signal)});
  }

  /// Of a mode of programs/signals_program.cpp.
  void expectAsAlone(const std::string& mode, int signal, int code) const {
    SCOPED_TRACE(mode + " " + std::to_string(signal));
    const Outcome alone = isolated({program, mode, std::to_string(signal)});
    const Outcome result = recorded(mode, signal);
    EXPECT_EQ(alone.code, code);
    EXPECT_EQ(result.code, code) << result.errors;
    EXPECT_EQ(result.out, alone.out);
    const Trace trace = openTrace(output);
    EXPECT_THAT(lossesOf(trace), testing::IsEmpty());
    ASSERT_GT(trace.ranges.size(), 1);
    EXPECT_EQ(trace.strings[trace.ranges[RangeId(1)].name], "last work");
    std::filesystem::remove(output);
  }

  std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("signals-program");
  std::string output = folder / "run.sstrace";
};

TEST_F(RecordSignals, WhateverSignalEndsAProgramItsTraceIsWhole) {
  for (int signal = 1; signal <= SIGRTMIN + 1; ++signal) {
    if (isCatchableAndFatal(signal)) {
      expectAsAlone("die", signal, -signal);
    }
  }
}

TEST_F(RecordSignals, AHandlerThatCallsTheOneBeforeItGoesOn) {
  expectAsAlone("chain", SIGTERM, 0);
  expectAsAlone("chain-unseen", SIGTERM, 0);
}

TEST_F(RecordSignals, TheTraceIsWholeHoweverAHandlerEndsTheProgram) {
  expectAsAlone("reset", SIGINT, -SIGINT);
  expectAsAlone("handle-once", SIGTERM, -SIGTERM);
  expectAsAlone("abort", SIGABRT, -SIGABRT);
  expectAsAlone("exit", SIGTERM, 7);
}

TEST_F(RecordSignals, TheTraceIsWholeAfterAStackOverflowOrAnExec) {
  expectAsAlone("exec", 0, 1);
  expectAsAlone("overflow", 0, -SIGSEGV);
}

TEST_F(RecordSignals, TheTraceIsWholeIfTheSignalComesWithinTheRecorder) {
  for (int time = 0; time < 4; ++time) {
    expectAsAlone("interrupted", SIGTERM, -SIGTERM);
  }
}

TEST_F(RecordSignals, ASignalForRecordOrForItsGroupReachesTheProgramOnce) {
  for (const int signal : {SIGTERM, SIGXCPU}) {
    EXPECT_EQ(recorded("count-of-group", signal).out, "handled 1\n");
    EXPECT_EQ(recorded("count-of-parent", signal).out, "handled 1\n");
  }
}

TEST_F(RecordSignals, ThreadsThatFollowEachOtherAreToldApart) {
  ASSERT_EQ(recorded("threads", 0).code, 0);
  const Trace trace = openTrace(output);
  std::vector<std::string> names;
  for (const ThreadId id : trace.threads.ids()) {
    names.emplace_back(trace.strings[trace.threads[id].name]);
  }
  EXPECT_THAT(names, testing::ElementsAre("main thread", "loader", "solver", "writer"));
}

}  // namespace
}  // namespace streamscope::test
