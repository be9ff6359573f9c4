#include <csignal>

#include "core/1_base/installation.h"
#include "core/3_trace/sites.h"
#include "core/4_analysis/analysis.h"
#include "core/4_ingest/open_trace.h"
#include "tests/gpu/gpu_test.h"
#include "tests/support/recorded_modes.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::SizeIs;
using testing::StartsWith;

class Recording : public Gpu {
 protected:
  /// Records a mode of programs/cuda_program.cu, which is to end with `code`.
  static Trace recorded(const std::string& mode, std::vector<std::string> arguments = {},
                        int code = 0) {
    const Folder folder;
    const std::string output = folder / "run.sstrace";
    const std::filesystem::path program =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("cuda-program");
    arguments.insert(arguments.begin(), "record");
    arguments.insert(arguments.end(), {"-o", output, "--", program.native(), mode});
    const Outcome result = runProgram(installation::commandLine(), arguments);
    EXPECT_EQ(result.code, code) << result.errors;
    return openTrace(output);
  }
};

std::vector<std::string> labelsOf(const Trace& trace, OpKind kind) {
  std::vector<std::string> labels;
  for (const OpId id : trace.ops.ids()) {
    if (const Op each = trace.ops[id]; each.kind == kind) {
      labels.emplace_back(trace.strings[each.label]);
    }
  }
  return labels;
}

TEST_F(Recording, HoldsEachKindOfWork) {
  const Trace trace = recorded("tour");
  EXPECT_THAT(labelsOf(trace, OpKind::Kernel), AllOf(SizeIs(4), Each(HasSubstr("spin<"))));
  EXPECT_THAT(labelsOf(trace, OpKind::Copy), SizeIs(1));
  EXPECT_THAT(labelsOf(trace, OpKind::Memset), SizeIs(1));
  EXPECT_THAT(labelsOf(trace, OpKind::Callback), SizeIs(1));
}

TEST_F(Recording, NamesTheLinesThatLaunchAndThatSleep) {
  const AnalysedTrace run(recorded("steady"));
  EXPECT_GT(run.analysis.loop.value().count(), 280);
  const Finding& top = run.analysis.findings.at(0);
  EXPECT_EQ(top.kind, FindingKind::HostBound);
  const StackFrame sleep = run.trace.frames[siteFrameOf(run.trace, top.sites.at(0).stack)];
  const StackFrame launch =
      run.trace
          .frames[siteFrameOf(run.trace, run.trace.calls[run.trace.ops[OpId(100)].call].stack)];
  EXPECT_EQ(run.trace.strings[launch.function], "steady");
  EXPECT_THAT(run.trace.strings[launch.file], testing::EndsWith("cuda_program.cu"));
  // Older kernels give no samples, and the site is then that of the next call.
  EXPECT_EQ(sleep.line, launch.line + (top.hasSampledSites ? 1 : 0));
}

TEST_F(Recording, OnDemandHasOnlyWhatTheProgramAskedFor) {
  const Trace trace = recorded("profiled-part", {"--on-demand"});
  EXPECT_THAT(labelsOf(trace, OpKind::Kernel), AllOf(SizeIs(3), Each(HasSubstr("spin<1>"))));
  EXPECT_TRUE(trace.info.isComplete());
  EXPECT_EQ(trace.streams[trace.ops[OpId(0)].stream].kind, StreamKind::NonBlocking);
}

TEST_F(Recording, BindsEachWaitToItsRecord) {
  const Trace trace = recorded("events");
  std::vector<std::tuple<MarkKind, StreamId, MarkId>> marks;
  for (const MarkId id : trace.marks.ids()) {
    marks.emplace_back(trace.marks[id].kind, trace.marks[id].stream, trace.marks[id].record);
    EXPECT_EQ(trace.marks[id].basis, Basis::Recorded);
  }
  ASSERT_EQ(trace.ops.size(), 5U);
  const StreamId perThread = trace.ops[OpId(2)].stream;
  const StreamId urgent = trace.ops[OpId(3)].stream;
  const StreamId blocking = trace.ops[OpId(4)].stream;
  EXPECT_THAT(marks, testing::ElementsAre(std::tuple(MarkKind::Wait, urgent, MarkId()),
                                          std::tuple(MarkKind::Record, perThread, MarkId()),
                                          std::tuple(MarkKind::Wait, urgent, MarkId(1)),
                                          std::tuple(MarkKind::Record, urgent, MarkId()),
                                          std::tuple(MarkKind::HostWait, StreamId(), MarkId(3)),
                                          std::tuple(MarkKind::Record, blocking, MarkId())));
  const Call sync = trace.calls[CallId(trace.marks[MarkId(5)].call.value() + 1)];
  EXPECT_EQ(sync.kind, CallKind::Sync);
  EXPECT_EQ(sync.stream, blocking);
}

TEST_F(Recording, ShowsWhatEachModeDid) {
  for (const auto& [mode, expectTruth] : truthsOfModes()) {
    SCOPED_TRACE(mode);
    const Trace trace = recorded(mode);
    EXPECT_THAT(lossesOf(trace), testing::IsEmpty());
    expectTruth(trace);
  }
}

TEST_F(Recording, OfTheGpuAloneHasTheSameKernelsAndNoCalls) {
  const Trace trace = recorded("tour", {"--gpu-only"});
  const std::vector<std::string> all = labelsOf(recorded("tour"), OpKind::Kernel);
  EXPECT_THAT(labelsOf(trace, OpKind::Kernel), AllOf(SizeIs(4), testing::ContainerEq(all)));
  EXPECT_EQ(trace.calls.size(), 0U);
}

TEST_F(Recording, OutlivesACrash) {
  EXPECT_THAT(labelsOf(recorded("crash", {}, -SIGSEGV), OpKind::Kernel), SizeIs(Ge(100U)));
}

TEST_F(Recording, OutlivesAKillAndSaysThatItsEndIsMissing) {
  const Trace trace = recorded("kill", {}, -SIGKILL);
  EXPECT_THAT(labelsOf(trace, OpKind::Kernel), SizeIs(Ge(100U)));
  EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("the last moments are missing")));
}

void expectEachKernelsLaunch(const Trace& trace) {
  for (const OpId id : trace.ops.ids()) {
    const CallId call = trace.ops[id].call;
    ASSERT_TRUE(call) << "kernel " << id.value() << " of " << trace.ops.size() << " has no call";
    ASSERT_THAT(std::string(trace.strings[trace.calls[call].name]), StartsWith("cudaLaunchKernel"));
  }
}

TEST_F(Recording, OfAWindowHoldsItsKernelsWithTheirCalls) {
  const Trace trace = recorded("steady", {"--delay", "1s", "--duration", "1s"});
  EXPECT_THAT(labelsOf(trace, OpKind::Kernel).size(), AllOf(Ge(80U), Le(120U)));
  expectEachKernelsLaunch(trace);
}

TEST_F(Recording, OfAWindowInAFloodOfLaunchesHoldsItsCallsAndNoLaterOnes) {
  const Trace trace = recorded("flood", {"--delay", "1500ms", "--duration", "200ms"});
  EXPECT_GT(trace.ops.size(), 1000U);
  EXPECT_LT(trace.calls.size(), trace.ops.size() + trace.ops.size() / 10);
  expectEachKernelsLaunch(trace);
}

}  // namespace
}  // namespace streamscope::test
