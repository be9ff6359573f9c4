// Imported traces in which the timing alone points to the wrong cause.

#include <gmock/gmock.h>

#include "core/4_analysis/figures/early_starts.h"
#include "core/4_analysis/figures/kernel_totals.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_ingest/open_trace.h"
#include "tests/support/causes.h"
#include "tests/support/kineto_text.h"
#include "tests/support/packing.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using namespace kineto_text;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string kernel(int stream, int call, int start, int duration, int blocks = 1, int threads = 128,
                   std::string_view more = "") {
  return api("cudaLaunchKernel", call) +
         event("kernel", "work", start, duration,
               fmt::format(R"({}, "grid": [{}, 1, 1], "block": [{}, 1, 1]{})",
                           inStream(stream, call), blocks, threads, more));
}

std::string waitIn(int stream, int call, int awaitedStream, int record) {
  return api("cudaStreamWaitEvent", call) +
         event(
             "cuda_sync", "Stream Wait Event", call, 1,
             fmt::format(
                 R"({}, "wait_on_stream": {}, "wait_on_cuda_event_record_corr_id": {}, "wait_on_cuda_event_id": 4)",
                 inStream(stream, call), awaitedStream, record));
}

class FalseCauses : public testing::Test {
 protected:
  /// On a GPU of 72 SMs, each for 1,536 threads and, by its compute capability, 16 blocks.
  Trace fromPyTorch(const std::string& events) {
    return openTrace(
        folder.with("trace.json", kinetoFile(events, R"(, "deviceProperties": [{"id": 0,
        "computeMajor": 8, "computeMinor": 6, "numSms": 72, "maxThreadsPerMultiprocessor": 1536}])")));
  }

  /// `calls` are (start, name, correlation), and `kernels` (start, end, stream, correlation,
  /// blocks, green context); times are in microseconds.
  Trace fromNsight(std::string_view calls, std::string_view kernels, std::string_view more = "") {
    return openTrace(folder.with("trace.sqlite", database(fmt::format(R"(
        CREATE TABLE c (t, name, id); INSERT INTO c VALUES {};
        CREATE TABLE k (t, u, stream, id, blocks, green); INSERT INTO k VALUES {};
        CREATE TABLE StringIds AS SELECT id, name AS value FROM c;
        CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME AS SELECT t * 1000 AS start, t * 1000 + 5000 AS [end],
          83886085 AS globalTid, id AS correlationId, id AS nameId FROM c;
        CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL AS SELECT t * 1000 AS start, u * 1000 AS [end],
          83886080 AS globalPid, 1 AS contextId, green AS greenContextId, stream AS streamId,
          id AS correlationId, blocks AS gridX, 1 AS gridY, 1 AS gridZ, 1024 AS blockX, 1 AS blockY,
          1 AS blockZ FROM k;
        CREATE TABLE TARGET_INFO_GPU AS SELECT 0 AS id, 132 AS smCount, 64 AS maxWarpsPerSm,
          32 AS threadsPerWarp; {})",
                                                                      calls, kernels, more))));
  }

  Folder folder;
  /// It fills the GPU until 1010.
  const std::string hog = kernel(20, 1, 10, 1000, 72 * 12);
};

TEST_F(FalseCauses, AWaitWithNoRecordCallIsInferredAndIsNoContention) {
  EXPECT_EQ(causesIn(fromPyTorch(hog + kernel(24, 30, 1015, 400))), "launch, sm_resources<0?");
  const Trace trace = fromPyTorch(hog + api("cudaStreamWaitEvent", 20) + kernel(24, 30, 1015, 400));
  EXPECT_EQ(causesIn(trace), "launch, event_wait<0?");
  EXPECT_THAT(findingsIn(trace), IsEmpty());
}

TEST_F(FalseCauses, AWaitThatStaysUnlinkedLeavesTheCauseUnknown) {
  const Trace trace = fromPyTorch(hog + api("cudaStreamWaitEvent", 20) + kernel(24, 30, 500, 400));
  EXPECT_EQ(causesIn(trace), "launch, unknown");
}

TEST_F(FalseCauses, AWaitCanBeForWorkFromBeforeTheTrace) {
  EXPECT_EQ(causesIn(fromPyTorch(event("kernel", "early", 1, 1000, inStream(20, 0)) +
                                 api("cudaStreamWaitEvent", 20) + kernel(24, 30, 1005, 400))),
            "unknown, event_wait<0?");
}

TEST_F(FalseCauses, ARecordThatIsNamedNeedsNoCall) {
  EXPECT_EQ(causesIn(fromPyTorch(hog + kernel(20, 15, 1011, 500) + waitIn(24, 22, 20, 10) +
                                 kernel(24, 30, 1015, 400))),
            "launch, stream_order<0, event_wait<0");
}

TEST_F(FalseCauses, AnEventsOwnEntryBindsAWaitThatNamesNoRecord) {
  const std::string record =
      api("cudaEventRecord", 10) +
      event("cuda_event", "cudaEvent", 10, 0, inStream(20, 10) + R"(, "event_id": 4)");
  EXPECT_EQ(
      causesIn(fromPyTorch(hog + record + waitIn(24, 20, -1, -1) + kernel(24, 30, 1015, 400))),
      "launch, event_wait<0");
}

TEST_F(FalseCauses, OnlyWorkInOneChannelHasAFalseDependency) {
  const auto withLastIn = [&](int channel) {
    const auto in = [](int own) {
      return fmt::format(R"(, "channel": {}, "channel_type": 1, "priority": -2)", own);
    };
    return fromPyTorch(kernel(20, 1, 10, 1000, 1, 128, in(3)) +
                       kernel(20, 10, 1012, 1000, 1, 128, in(3)) +
                       kernel(24, 20, 1014, 1000, 1, 128, in(channel)));
  };
  EXPECT_EQ(causesIn(withLastIn(3)), "launch, stream_order<0, hardware_queue<1?");
  const Trace apart = withLastIn(5);
  EXPECT_THAT(findingsIn(apart), IsEmpty());
  EXPECT_THAT(textsOf(apart.info.warnings), Not(Contains(HasSubstr("hardware queues"))));
  EXPECT_EQ(apart.streams[StreamId(0)].priority, -2);
}

TEST_F(FalseCauses, EventsOfOtherStreamsOutliveACapture) {
  const std::string work = api("cudaStreamBeginCapture", 1) + kernel(20, 100, 110, 5000) +
                           api("cudaEventRecord", 110) + waitIn(24, 120, 20, 110) +
                           kernel(24, 130, 5114, 1000);
  const std::string endElsewhere =
      R"({"ph": "X", "cat": "cuda_runtime", "name": "cudaStreamEndCapture", "pid": 9, "tid": 10, "ts": 50, "dur": 5, "args": {"correlation": 50}},)";
  for (const std::string& end : {api("cudaStreamEndCapture", 200), endElsewhere}) {
    EXPECT_EQ(causesIn(fromPyTorch(work + end)), "launch, event_wait<0");
  }
}

TEST_F(FalseCauses, WhatIsOnlyCapturedIsNeitherAWaitNorLostWork) {
  const Trace trace = fromPyTorch(hog + api("cudaStreamBeginCapture", 10) +
                                  api("cudaLaunchKernel", 20) + api("cudaStreamWaitEvent", 30) +
                                  api("cudaStreamEndCapture", 40) + kernel(24, 50, 1015, 400));
  EXPECT_EQ(causesIn(trace), "launch, sm_resources<0?");
  EXPECT_TRUE(trace.info.isComplete());
}

TEST_F(FalseCauses, SmallBlocksFillAGpuByTheirNumber) {
  EXPECT_EQ(causesIn(fromPyTorch(kernel(20, 1, 10, 5000, 72 * 16, 32) +
                                 kernel(24, 10, 5012, 100, 1, 32))),
            "launch, sm_resources<0?");
}

TEST_F(FalseCauses, ADependentLaunchWaitsWithinItsKernel) {
  const Trace trace =
      fromPyTorch(kernel(7, 1, 50, 1000) + kernel(7, 10, 450, 1600) + kernel(7, 20, 1450, 1600));
  EXPECT_EQ(summarise(trace).overlap, 0);
  EXPECT_EQ(kernelTotals(trace).at(0).total, 3 * kMillisecond);
  const Wait within = analyse(trace).waits.releaseOf(OpId(1));
  EXPECT_EQ(within.time, (TimeRange{449 * kMicrosecond, 1049 * kMicrosecond}));
  EXPECT_EQ(within.blocker, OpId(0));
}

TEST_F(FalseCauses, AShortEarlyStartCountsUnlessTimesAreRounded) {
  const auto awaitedWith = [this](std::string_view kernels) {
    const Trace trace =
        fromNsight("(0, 'cudaLaunchKernel', 1), (10, 'cudaLaunchKernel', 2)", kernels);
    return EarlyStarts(trace).awaitedBy(OpId(1));
  };
  EXPECT_EQ(awaitedWith("(10, 50.25, 13, 1, 1, NULL), (50, 60, 13, 2, 1, NULL)"), OpId(0));
  EXPECT_EQ(awaitedWith("(10, 51, 13, 1, 1, NULL), (50, 60, 13, 2, 1, NULL)"), OpId());
}

TEST_F(FalseCauses, AGreenContextIsFullBeforeItsGpuIs) {
  EXPECT_EQ(causesIn(fromNsight(
                "(0, 'cudaLaunchKernel', 1), (10, 'cudaLaunchKernel', 2)",
                "(10, 5010, 13, 1, 32, 2), (5012, 5112, 14, 2, 1, 2)",
                "CREATE TABLE TARGET_INFO_CUDA_CONTEXT_INFO AS SELECT 5 AS processId, 2 AS "
                "contextId, 1 AS isGreenContext, 16 AS numMultiprocessors;")),
            "launch, sm_resources<0?");
}

TEST_F(FalseCauses, NsightsCallbacksAreRead) {
  const Trace trace = fromNsight(
      "(0, 'cudaLaunchKernel', 1), (10, 'cudaLaunchHostFunc_v10000', 2), (20, 'cudaLaunchKernel', "
      "3)",
      "(10, 110, 13, 1, 1, NULL), (5320, 5420, 13, 3, 1, NULL)",
      "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_HOST_NODE_AND_HOST_LAUNCH AS SELECT 300000 AS start, "
      "5310000 "
      "AS [end], 1 AS contextId, 13 AS streamId, 2 AS correlationId, 83886080 AS globalPid;");
  EXPECT_EQ(summarise(trace).callbacks, 1);
  EXPECT_EQ(causesIn(trace), "launch, stream_order<0, stream_order<1");
}

TEST_F(FalseCauses, AWaitForAValueHasACauseOfItsOwn) {
  EXPECT_EQ(causesIn(fromNsight("(0, 'cuStreamWaitValue32_v2', 1), (10, 'cudaLaunchKernel', 2)",
                                "(912, 1012, 13, 2, 1, NULL)")),
            "value_wait?");
}

}  // namespace
}  // namespace streamscope::test
