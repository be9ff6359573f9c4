// What only programs' traces ask of the analysis.

#include <gmock/gmock.h>

#include "core/4_analysis/analysis.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_ingest/open_trace.h"
#include "tests/support/kineto_text.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using namespace kineto_text;
using testing::ElementsAre;

AnalysedTrace analysed(const std::string& events) {
  const Folder folder;
  return AnalysedTrace(openTrace(folder.with("trace.json", kinetoFile(events))));
}

/// A watchdog's calls, every half millisecond up to `end`.
std::string pollsUntil(int end) {
  std::string events;
  for (int time = 501; time < end; time += 500) {
    std::string poll = api("cudaEventQuery", time);
    events += poll.replace(poll.find(R"("tid": 9)"), 8, R"("tid": 8)");
  }
  return events;
}

TEST(ProgramAnalysis, AThreadThatOnlyPollsIsNotOnTheCriticalPath) {
  const AnalysedTrace run =
      analysed(launch("first", 7, 10, 20, 2000) + launch("second", 7, 1800, 2021, 3000) +
               api("cudaDeviceSynchronize", 1900, 3125) + pollsUntil(6000));
  const CriticalPath& path = run.analysis.path;
  EXPECT_THAT(path.operations(), ElementsAre(OpId(0), OpId(1)));
  EXPECT_GE(path.byCause[Cause::StreamOrder], 2 * kMillisecond);
}

TEST(ProgramAnalysis, AThreadThatOnlyPollsHidesNoSaving) {
  const std::string work = api("cudaMemcpyAsync", 10, 4000) +
                           event("gpu_memcpy", "Memcpy HtoD (Pageable -> Device)", 20, 3980,
                                 inStream(7, 10) + R"(, "bytes": 10000000)") +
                           launch("use", 7, 4020, 4030, 100) +
                           api("cudaDeviceSynchronize", 4040, 95);
  const Nanos alone = analysed(work).analysis.findings.at(0).cost;
  EXPECT_GT(alone, 3 * kMillisecond);
  EXPECT_EQ(analysed(work + pollsUntil(5000)).analysis.findings.at(0).cost, alone);
}

TEST(ProgramAnalysis, AHostThatEndsLastWasLaunchingUntilItsLastLaunch) {
  const AnalysedTrace run = analysed(launch("first", 7, 10, 20, 5) +
                                     launch("second", 7, 3010, 3020, 5) + api("cudaMalloc", 4010));
  EXPECT_EQ(run.analysis.path.byCause[Cause::Finish], kMillisecond);
  EXPECT_EQ(run.analysis.path.byCause[Cause::Launch], 3005 * kMicrosecond);
}

TEST(ProgramAnalysis, ALazyLoadTakesInTheLaunchUpToIt) {
  const AnalysedTrace run =
      analysed(launch("warm", 7, 10, 20, 5) + api("cudaLaunchKernel", 1000, 4000) +
               event("overhead", "Lazy Function Loading", 4900, 90, "") +
               event("kernel", "cold", 5003, 5, inStream(7, 1000)));
  const Finding* const loading = findingOf(run.analysis.findings, FindingKind::LazyLoading);
  ASSERT_NE(loading, nullptr);
  EXPECT_THAT(messageOf(*loading, run.trace), testing::HasSubstr("which took 3.99 ms"));
}

TEST(ProgramAnalysis, BusyTimeSaysThatItIsASumOverGpus) {
  const AnalysedTrace run = analysed(
      launch("one", 7, 10, 20, 1000) + api("cudaLaunchKernel", 15) +
      event("kernel", "other", 20, 1000, R"("device": 1, "stream": 7, "correlation": 15)"));
  EXPECT_THAT(describeTimes(summarise(run.trace)), testing::HasSubstr("busy 2 ms over 2 GPUs"));
}

}  // namespace
}  // namespace streamscope::test
