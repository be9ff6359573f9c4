// A trace that lacks records says so, and no gate passes on it.

#include <nlohmann/json.hpp>

#include "core/3_trace/files/sstrace.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_ingest/open_trace.h"
#include "tests/app/command_line.h"
#include "tests/support/kineto_text.h"
#include "tests/support/packing.h"

namespace streamscope::test {
namespace {

using namespace kineto_text;
using testing::Contains;
using testing::HasSubstr;

class Incomplete : public CommandLine {
 protected:
  static bool isComplete(const std::string& file) {
    return nlohmann::json::parse(streamscope({"explain", file, "--json"}).out).at("complete");
  }

  void expectNoGatePasses(const std::string& file, const std::string& why) const {
    EXPECT_FALSE(isComplete(file));
    EXPECT_EQ(streamscope({"explain", file}).code, 0);
    for (const Outcome& gate : {streamscope({"explain", file, "--fail-on", "page_faults"}),
                                streamscope({"compare", whole, file, "--fail-if-slower", "5"}),
                                streamscope({"compare", file, whole, "--fail-if-slower", "5"})}) {
      EXPECT_EQ(gate.code, 2);
      EXPECT_THAT(gate.errors, testing::ContainsRegex("error: .* is incomplete: .*" + why));
    }
  }

  const std::string text = kinetoFile(manyLaunches(40));
  const std::string whole = folder.with("whole.json", text);
};

TEST_F(Incomplete, WhatAFormatNeverHoldsDoesNotCount) {
  EXPECT_TRUE(isComplete(whole));
  EXPECT_TRUE(isComplete(recording));
  EXPECT_EQ(streamscope({"explain", whole, "--fail-on", "page_faults"}).code, 0);
}

TEST_F(Incomplete, ATraceCutInHalfStaysSoThroughEveryExport) {
  const std::string cut = folder.with("cut.json", text.substr(0, text.size() / 2));
  expectNoGatePasses(cut, "cut short");
  for (const char* name : {"again.json", "again.sstrace"}) {
    streamscope({"export", cut, "-o", folder / name, "--from", "200us"});
    EXPECT_FALSE(isComplete(folder / name));
  }
}

TEST_F(Incomplete, ALaunchWithNoWorkIsALossUnlessTheTraceEndsFirst) {
  for (const char* name : {"cudaGraphLaunch", "cudaLaunchKernel"}) {
    const std::string events = manyLaunches(2) + api(name, 500);
    EXPECT_TRUE(isComplete(folder.with("last.json", kinetoFile(events))));
    expectNoGatePasses(
        folder.with("lost.json", kinetoFile(events + api("cudaStreamSynchronize", 600, 2000))),
        "no recorded work");
  }
}

TEST_F(Incomplete, AnEarlierReleasesWarningCounts) {
  Trace trace = everyStep();
  trace.info.warn(WarningKind::Other, "CUPTI dropped 3 records, so the timeline has gaps");
  saveTrace(trace, folder / "old.sstrace");
  expectNoGatePasses(folder / "old.sstrace", "CUPTI dropped 3 records");
}

TEST_F(Incomplete, NsightsOwnWordOfDroppedRecordsCounts) {
  const std::string sql = contentsOf(dataFile("nsight.sql"));
  EXPECT_TRUE(isComplete(folder.with("all.sqlite", database(sql))));
  expectNoGatePasses(
      folder.with(
          "some.sqlite",
          database(sql +
                   "CREATE TABLE DIAGNOSTIC_EVENT AS SELECT 'CUPTI dropped 9 records' AS text;")),
      "dropped records");
}

TEST_F(Incomplete, AnAbsurdTimeOrDurationIsCountedAndLeavesTheTotalsAlone) {
  const Summary sound = summarise(openTrace(whole));
  for (const char* category : {"kernel", "cuda_runtime"}) {
    for (const char* time :
         {R"("ts": 300, "dur": -5)", R"("ts": 300, "dur": 4294967295)", R"("ts": 300, "dur": 1e12)",
          R"("ts": 300, "dur": 1e15)", R"("ts": 2e11, "dur": 5)", R"("ts": -2e11, "dur": 5)",
          R"("ts": 1e15, "dur": 5)"}) {
      SCOPED_TRACE(fmt::format("{} {}", category, time));
      const Trace trace = openTrace(folder.with(
          "odd.json",
          kinetoFile(
              manyLaunches(40) +
              fmt::format(R"({{"ph": "X", "cat": "{}", "name": "odd", "pid": 9, "tid": 9, {}}},)",
                          category, time))));
      EXPECT_THAT(lossesOf(trace), Contains(HasSubstr("1 record is left out")));
      EXPECT_EQ(describeTimes(summarise(trace)), describeTimes(sound));
    }
  }
}

TEST_F(Incomplete, ALongKernelThatTheHostWaitsForIsNotAbsurd) {
  constexpr int kHalfAnHour = 1'800'000'000;
  const Trace trace = openTrace(
      folder.with("long.json", kinetoFile(launch("server", 7, 1, 10, kHalfAnHour) +
                                          api("cudaDeviceSynchronize", 20, kHalfAnHour))));
  EXPECT_TRUE(trace.info.isComplete());
  EXPECT_EQ(summarise(trace).busy, kHalfAnHour * kMicrosecond);
}

TEST_F(Incomplete, ADeadlockIsDrawnWithAnOpenEndBeItSimulatedOrTimedOut) {
  const std::string recorded =
      installation::data() / "lessons/recordings/persistent-kernel/device-sync.sstrace";
  for (const Outcome& result :
       {streamscope({"run", "persistent-kernel", "--variant", "device-sync", "--backend", "sim"}),
        streamscope({"explain", recorded})}) {
    EXPECT_THAT(result.out, testing::AllOf(HasSubstr("█→\n"), HasSubstr("server on A, after")));
  }
}

}  // namespace
}  // namespace streamscope::test
