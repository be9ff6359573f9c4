#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/4_ingest/importers/kineto_events.h"
#include "core/4_ingest/open_trace.h"
#include "tests/support/kineto_text.h"
#include "tests/support/packing.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using namespace kineto_text;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The only use of an event of that kind.
Mark markOf(const Trace& trace, MarkKind kind) {
  std::vector<Mark> found;
  for (const MarkId id : trace.marks.ids()) {
    if (trace.marks[id].kind == kind) {
      found.push_back(trace.marks[id]);
    }
  }
  EXPECT_EQ(found.size(), 1);
  return found.at(0);
}

class Import : public testing::Test {
 protected:
  Trace opened(std::string_view contents) { return openTrace(folder.with("input", contents)); }
  Trace withEvents(const std::string& events) { return opened(kinetoFile(events)); }
  std::string refusalOf(std::string_view contents, std::string_view name = "input") {
    return errorOf([&] { openTrace(folder.with(name, contents)); });
  }

  Folder folder;
};

TEST_F(Import, PyTorchsWorkIsJoinedToItsCallsInAnyOrder) {
  const Trace trace = opened(kinetoFile(
      event(
          "kernel", "gemm", 1200, 30,
          inStream(7, 1100) + R"(, "grid": [4, 2, 1], "block": [32, 4, 1], "shared memory": 512)") +
          event("gpu_memcpy", "Memcpy HtoD (Pageable -> Device)", 1020, 10,
                inStream(20, 1010) + R"(, "bytes": 4096)") +
          api("cudaLaunchKernel", 1100) + api("cudaMemcpyAsync", 1010, 30) +
          event("cpu_op", "aten::mm", 1000, 200, "") + R"({"ph": "f", "cat": "kernel", "ts": 1},)",
      R"(, "deviceProperties": [{"id": 0, "name": "Made-up GPU", "numSms": 12}])"));
  EXPECT_EQ(trace.info.source, SourceKind::Imported);
  EXPECT_EQ(deviceNames(trace), "Made-up GPU");
  ASSERT_EQ(trace.ops.size(), 2);
  const Op copy = trace.ops[OpId(0)];
  EXPECT_EQ(std::tuple(copy.direction, copy.from, copy.to, copy.bytes),
            std::tuple(CopyDirection::HostToDevice, Memory::Pageable, Memory::Device, 4096));
  const Op gemm = op(trace, "gemm");
  EXPECT_EQ(std::tuple(gemm.start, gemm.end, gemm.blocks, gemm.threads, gemm.sharedMemory),
            std::tuple(200'000, 230'000, 8, 128, 512));
  EXPECT_EQ(trace.calls[gemm.call].start, 100'000);
  EXPECT_EQ(trace.streams[gemm.stream].kind, StreamKind::Legacy);
  EXPECT_EQ(trace.streams[copy.stream].kind, StreamKind::Unknown);
  ASSERT_EQ(trace.ranges.size(), 1);
  EXPECT_EQ(trace.ranges[RangeId(0)].kind, RangeKind::Operator);
}

TEST_F(Import, TheOldestLayoutIsABareArray) {
  const Trace trace = opened(R"([
    {"ph": "X", "cat": "Kernel", "name": "old", "pid": 0, "tid": "stream 3", "ts": 10, "dur": 2,
     "args": {"device": 0, "stream": 3, "correlation": 1}},
    {"ph": "X", "name": "with no category", "pid": "Spans", "tid": "all", "ts": 0, "dur": 99}])");
  EXPECT_EQ(trace.streams[op(trace, "old").stream].cudaId, 3);
  EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("when 1 operation was issued")));
}

TEST_F(Import, TimesKeepMoreDigitsThanADoubleHolds) {
  using kineto::nanosFromMicroseconds;
  EXPECT_EQ(nanosFromMicroseconds("1712195495505582.989"), 1'712'195'495'505'582'989);
  EXPECT_EQ(nanosFromMicroseconds("0.0005"), 1);
  EXPECT_EQ(nanosFromMicroseconds("-0.25"), -250);
  EXPECT_EQ(nanosFromMicroseconds("1.5e3"), 1'500'000);
  for (const char* bad :
       {"", "null", "1e30", "9223372036854775807", "NaN", "12 ms", "1,5", "1e", "1e99999"}) {
    EXPECT_EQ(nanosFromMicroseconds(bad), std::nullopt) << bad;
  }
}

TEST_F(Import, NamesThatWereNotEscapedAreRepaired) {
  for (const auto& [written, meant] : {std::pair("a\tb", "a b"),
                                       {R"(C:\work\)", R"(C:\work\)"},
                                       {R"(say "hi" twice)", R"(say "hi" twice)"},
                                       {"bad \xFF", "bad \uFFFD"}}) {
    const Trace trace = withEvents(launch(written, 7, 1, 10, 5) + launch("next", 7, 20, 30, 5));
    EXPECT_EQ(opsLabelled(trace, meant).size(), 1) << written;
    EXPECT_EQ(trace.ops.size(), 2) << written;
  }
}

TEST_F(Import, TrailingCommasLoseNothing) {
  const Trace trace =
      opened(R"({"deviceProperties": [{"id": 0, "name": "Made-up GPU", }, ], "traceEvents": [)" +
             event("kernel", "a,]", 10, 5, inStream(7, 1) + R"(, "grid": [4, 2, 1,],)") +
             R"(], "traceName": "mine",})");
  EXPECT_EQ(deviceNames(trace), "Made-up GPU");
  EXPECT_EQ(op(trace, "a,]").blocks, 8);
  EXPECT_THAT(textsOf(trace.info.warnings), Not(Contains(HasSubstr("valid"))));
}

TEST_F(Import, DamageAroundTheEventsIsReported) {
  const std::string whole =
      kinetoFile(manyLaunches(1), R"(, "deviceProperties": [{"id": 0, "name": "GPU"}])");
  for (const std::string& text :
       {kinetoFile(manyLaunches(1), R"(, "deviceProperties": [{"id" 0}])"),
        whole.substr(0, whole.size() - 10)}) {
    const Trace trace = opened(text);
    EXPECT_EQ(trace.ops.size(), 1);
    EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("the GPUs' names"))) << text;
  }
}

TEST_F(Import, EventsWhoseTimesAreNotNumbersAreCountedAndLeftOut) {
  const Trace sound = withEvents(manyLaunches(1));
  for (const char* bad : {"NaN", "-Infinity", "null", R"("n/a")", R"("12 ms")", "[1]"}) {
    std::string events = manyLaunches(1);
    for (const char* category : {"kernel", "cuda_runtime", "cpu_op"}) {
      events += fmt::format(R"({{"ph": "X", "cat": "{0}", "ts": {1}, "dur": 5}},
                               {{"ph": "X", "cat": "{0}", "ts": 9000, "dur": {1}}},)",
                            category, bad);
    }
    Trace trace = withEvents(events);
    EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("6 events are left out"))) << bad;
    trace.info = sound.info;
    EXPECT_EQ(dump(trace), dump(sound)) << bad;
  }
}

TEST_F(Import, PyTorchsNamesLoseTheirColoursAndControlCharacters) {
  const auto coloured = [](std::string_view name) {
    return fmt::format(
        R"(\u001b]0;title\u0007\u001b[1;32m{}\u001b(B\u001b[m\u009b\u007f\u0000\r\n)", name);
  };
  const auto fileWith = [](const auto& spelt) {
    std::string events = launch(spelt("gemm"), 7, 1, 10, 5) + launch("gemm", 7, 20, 30, 5) +
                         event("user_annotation", spelt("step µ"), 0, 50, "");
    for (const char* what : {"process_name", "thread_name"}) {
      events += fmt::format(
          R"({{"ph": "M", "name": "{}", "pid": 9, "tid": 4, "args": {{"name": "{}"}}}},)", what,
          spelt("worker"));
    }
    events +=
        R"({"ph": "X", "cat": "cpu_op", "name": "mm", "pid": 9, "tid": 4, "ts": 1, "dur": 1},)";
    return kinetoFile(
        events, fmt::format(R"(, "deviceProperties": [{{"id": 0, "name": "{}"}}])", spelt("GPU")));
  };
  EXPECT_EQ(dump(opened(fileWith(coloured))),
            dump(opened(fileWith([](std::string_view name) { return name; }))));
}

TEST_F(Import, AnEmptyFileIsSaidToBeEmpty) {
  for (const char* name : {"trace.json", "report.sqlite", "run.sstrace", "report.nsys-rep"}) {
    EXPECT_THAT(refusalOf("", name), HasSubstr("it is empty")) << name;
    EXPECT_TRUE(looksLikeTrace(folder / name)) << name;
  }
  EXPECT_THAT(refusalOf("\xEF\xBB\xBF\r\n"), HasSubstr("it is empty"));
  EXPECT_THAT(refusalOf(gzipped("")), HasSubstr("is empty"));
  EXPECT_FALSE(looksLikeTrace(folder.with("new.yaml", "")));
}

TEST_F(Import, AnEventBeyondRepairIsCountedAndLeftOut) {
  const Trace trace =
      withEvents(launch("a", 7, 1, 10, 5) + R"({"ph" "X", 1},)" + launch("b", 7, 20, 30, 5));
  EXPECT_EQ(trace.ops.size(), 2);
  EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("1 event is not valid JSON")));
}

// The file takes several batches, and its names look like the end of one.
TEST_F(Import, ALongFileIsTheSamePlainAndCompressed) {
  const std::string text = kinetoFile(manyLaunches(2000, "f<{1}, {2}>"));
  const Trace plain = opened(text);
  EXPECT_EQ(opsLabelled(plain, "f<{1}, {2}>").size(), 2000);
  EXPECT_EQ(plain.calls.size(), 2000);
  EXPECT_THAT(textsOf(plain.info.warnings), Not(Contains(HasSubstr("cut short"))));
  EXPECT_TRUE(dump(opened(gzipped(text))) == dump(plain));
}

TEST_F(Import, JsonOpensUpToWhereverItIsCut) {
  const std::string text = kinetoFile(manyLaunches(2));
  const std::size_t afterFirst = text.find("}}", text.find("\"kernel\"")) + 2;
  for (std::size_t size = afterFirst; size < text.rfind(']'); size += 7) {
    const Trace trace = opened(text.substr(0, size));
    ASSERT_EQ(trace.ops.size(), 1) << size;
    ASSERT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("cut short"))) << size;
  }
  EXPECT_THAT(textsOf(opened(text.substr(0, 50)).info.warnings), Contains(HasSubstr("cut short")));
  EXPECT_THAT(refusalOf(R"([{"ph": "X", "ca)"), HasSubstr("cut short"));
}

TEST_F(Import, CompressedJsonOpensUpToTheCut) {
  const std::string packed = gzipped(kinetoFile(manyLaunches(500)));
  const Trace trace = opened(packed.substr(0, packed.size() / 2));
  EXPECT_THAT(trace.ops.size(), AllOf(testing::Gt(100), testing::Lt(500)));
  EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("cut short")));
}

TEST_F(Import, ReadingShowsProgressAndCanBeCancelled) {
  const std::string path = folder.with("input", kinetoFile(manyLaunches(2000)));
  std::vector<std::uint32_t> percents;
  openTrace(path, ReadMonitor([&](const Progress& now) { percents.push_back(now.done); }));
  ASSERT_GT(percents.size(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(percents));
  EXPECT_EQ(percents.back(), 100);

  std::stop_source stop;
  const ReadMonitor cancelling([&](const Progress& /*now*/) { stop.request_stop(); },
                               stop.get_token());
  EXPECT_EQ(errorOf([&] { openTrace(path, cancelling); }), "it was cancelled");
}

/// 'producer' runs until 1020, with a record after it.
const std::string kProducer = launch("producer", 20, 10, 20, 1000) + api("cudaEventRecord", 30);

TEST_F(Import, AWaitThatNamesItsRecordIsBoundToIt) {
  const Trace trace =
      withEvents(kProducer + api("cudaStreamWaitEvent", 40) +
                 event("cuda_sync", "Stream Wait Event", 41, 1,
                       inStream(24, 40) +
                           R"(, "wait_on_stream": 20, "wait_on_cuda_event_record_corr_id": 30)") +
                 launch("consumer", 24, 50, 5000, 10));
  const Mark wait = markOf(trace, MarkKind::Wait);
  EXPECT_EQ(wait.basis, Basis::Recorded);
  EXPECT_EQ(wait.stream, op(trace, "consumer").stream);
  ASSERT_TRUE(wait.record);
  EXPECT_EQ(trace.marks[wait.record].stream, op(trace, "producer").stream);
}

TEST_F(Import, AWaitIsInferredFromWorkThatStartsAsOtherWorkEnds) {
  const Trace trace =
      withEvents(kProducer + api("cudaStreamWaitEvent", 40) + launch("consumer", 24, 50, 1023, 10));
  const Mark wait = markOf(trace, MarkKind::Wait);
  EXPECT_EQ(wait.basis, Basis::Inferred);
  EXPECT_EQ(wait.stream, op(trace, "consumer").stream);
  ASSERT_TRUE(wait.record);
  EXPECT_EQ(trace.marks[wait.record].stream, op(trace, "producer").stream);
  EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("what 1 wait was for (1 inferred")));
}

TEST_F(Import, NoWaitIsInferredThatTheTimingDoesNotSupport) {
  const std::string wait = api("cudaStreamWaitEvent", 40);
  const std::string alone = launch("producer", 20, 10, 20, 1000);
  const std::string justAfter = launch("consumer", 24, 50, 1023, 10);
  const std::array<std::pair<const char*, std::string>, 4> cases{
      {{"not held up", kProducer + wait + launch("consumer", 24, 50, 58, 10)},
       {"long after", kProducer + wait + launch("consumer", 24, 50, 2000, 10)},
       {"recorded before the work", api("cudaEventRecord", 1) + alone + wait + justAfter},
       {"recorded after the wait", alone + wait + api("cudaEventRecord", 45) + justAfter}}};
  for (const auto& [why, events] : cases) {
    const Trace trace = withEvents(events);
    EXPECT_TRUE(trace.marks.empty()) << why;
    EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("(0 inferred"))) << why;
  }
}

TEST_F(Import, WhatTheHostWaitedForIsInferredFromWhenItWentOn) {
  const std::string work = kProducer + launch("longer", 24, 40, 50, 5000);
  const Trace byStream = withEvents(work + api("cudaStreamSynchronize", 100, 925));
  EXPECT_EQ(call(byStream, "cudaStreamSynchronize").stream, op(byStream, "producer").stream);
  EXPECT_EQ(call(byStream, "cudaStreamSynchronize").basis, Basis::Inferred);

  const Trace byEvent = withEvents(work + api("cudaEventSynchronize", 100, 925));
  EXPECT_EQ(markOf(byEvent, MarkKind::HostWait).basis, Basis::Inferred);
  EXPECT_EQ(markOf(byEvent, MarkKind::Record).stream, op(byEvent, "producer").stream);

  const Trace notHeld = withEvents(work + api("cudaStreamSynchronize", 100));
  EXPECT_EQ(call(notHeld, "cudaStreamSynchronize").basis, Basis::Missing);
}

// Nsight Systems' tables, with only some of their columns. A global id has the process above
// bit 24.
const std::string kNsight = R"(
CREATE TABLE StringIds(id, value);
INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, 'scale'), (3, 'cudaEventRecord'),
  (4, 'cudaStreamWaitEvent'), (5, 'cudaStreamSynchronize'), (6, 'step');
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId, nameId);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1000, 1100, (5 << 24) + 5, 1, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(shortName, start, end, globalPid, contextId, streamId,
  correlationId, deviceId, gridX, gridY, gridZ);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (2, 2000, 9000, 5 << 24, 1, 13, 1, 0, 4, 3, 1);
)";

TEST_F(Import, NsightsWorkStreamsAndRangesAreRead) {
  const Trace trace = opened(database(kNsight + R"(
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY(start, end, globalPid, contextId, streamId, correlationId,
  bytes, copyKind, srcKind, dstKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (9500, 9900, 5 << 24, 1, 7, 2, 64, 2, 2, 1),
  (3000, 3500, 5 << 24, 0, 0, NULL, 4096, 11, 4, 4);
CREATE TABLE TARGET_INFO_CUDA_STREAM(processId, contextId, streamId, flag, priority);
INSERT INTO TARGET_INFO_CUDA_STREAM VALUES (5, 1, 13, 2, -1);
CREATE TABLE TARGET_INFO_CUDA_CONTEXT_INFO(processId, contextId, deviceId, nullStreamId);
INSERT INTO TARGET_INFO_CUDA_CONTEXT_INFO VALUES (5, 1, 0, 7);
CREATE TABLE NVTX_EVENTS(start, end, eventType, globalTid, textId);
INSERT INTO NVTX_EVENTS VALUES (1000, 5000, 59, (5 << 24) + 5, 6), (1000, 0, 75, 5 << 24, 6))"));
  EXPECT_EQ(trace.ops.size(), 3);
  const Op scale = op(trace, "scale");
  EXPECT_EQ(std::tuple(scale.start, scale.end, scale.blocks), std::tuple(1000, 8000, 12));
  EXPECT_EQ(call(trace, "cudaLaunchKernel").stream, scale.stream);
  EXPECT_EQ(trace.streams[scale.stream].kind, StreamKind::NonBlocking);
  EXPECT_EQ(trace.streams[scale.stream].priority, -1);
  const Op download = op(trace, "download (pinned)");
  EXPECT_EQ(download.bytes, 64);
  EXPECT_EQ(trace.streams[download.stream].kind, StreamKind::Legacy);
  EXPECT_EQ(op(trace, "upload (migration)").bytes, 4096);
  ASSERT_EQ(trace.ranges.size(), 1);
  EXPECT_EQ(trace.strings[trace.ranges[RangeId(0)].name], "step");
  EXPECT_THAT(folder.list(), ElementsAre("input"));
}

TEST_F(Import, NsightsSyncsAreToldApartByTheirIds) {
  const Trace trace = opened(database(kNsight + R"(
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1200, 1300, (5 << 24) + 5, 2, 3),
  (1400, 1500, (5 << 24) + 5, 3, 4), (1600, 9100, (5 << 24) + 5, 4, 5);
CREATE TABLE CUPTI_ACTIVITY_KIND_CUDA_EVENT(globalPid, contextId, streamId, correlationId, eventId);
INSERT INTO CUPTI_ACTIVITY_KIND_CUDA_EVENT VALUES (5 << 24, 1, 13, 2, 8);
CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION(globalPid, contextId, streamId, correlationId,
  eventId, syncType);
INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (5 << 24, 1, 14, 3, 8, 0),
  (5 << 24, 1, 14, 4, 4294967295, 0))"));
  const Mark wait = markOf(trace, MarkKind::Wait);
  EXPECT_EQ(wait.basis, Basis::Recorded);
  ASSERT_TRUE(wait.record);
  EXPECT_EQ(trace.marks[wait.record].stream, op(trace, "scale").stream);
  EXPECT_EQ(trace.streams[wait.stream].cudaId, 14);
  EXPECT_EQ(call(trace, "cudaStreamSynchronize").stream, wait.stream);
}

TEST_F(Import, NsightsProcessesKeepTheirOwnIds) {
  const Trace trace = opened(database(kNsight + R"(
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (1500, 1600, (6 << 24) + 6, 1, 1);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (6, 3000, 4000, 6 << 24, 1, 13, 1, 0, 1, 1, 1))"));
  EXPECT_EQ(trace.processes.size(), 2);
  EXPECT_NE(op(trace, "step").stream, op(trace, "scale").stream);
  EXPECT_EQ(trace.calls[op(trace, "scale").call].start, 0);
  EXPECT_EQ(trace.calls[op(trace, "step").call].start, 500);
}

TEST_F(Import, NsightsNamesLoseTheirColoursAndControlCharacters) {
  const Trace trace = opened(database(kNsight + R"(
UPDATE StringIds SET value = char(27) || '[31mscale' || char(27) || '[0m' || CAST(x'9b' AS TEXT)
  WHERE id = 2;
CREATE TABLE NVTX_EVENTS(start, end, eventType, globalTid, text);
INSERT INTO NVTX_EVENTS VALUES (1000, 5000, 59, (5 << 24) + 5, 'one' || char(13, 10, 7) || 'two'))"));
  EXPECT_EQ(opsLabelled(trace, "scale\uFFFD").size(), 1);
  ASSERT_EQ(trace.ranges.size(), 1);
  EXPECT_EQ(trace.strings[trace.ranges[RangeId(0)].name], "one two");
}

TEST_F(Import, AnExportWithNoWorkOpensAndSaysSo) {
  const Trace trace = opened(database(kNsight + "DROP TABLE CUPTI_ACTIVITY_KIND_KERNEL"));
  EXPECT_EQ(trace.calls.size(), 1);
  EXPECT_THAT(textsOf(trace.info.warnings), ElementsAre("the trace has no kernel, copy or memset"));
}

TEST_F(Import, EachRowOfALargeTableIsReadOnceWhateverItsId) {
  for (const char* id : {"i", "i - 15000 - (i = 15001) * 15001", "i * i", "i << 40"}) {
    const Trace trace = opened(database(kNsight + fmt::format(R"(
WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL(rowid, shortName, start, end, globalPid, streamId)
  SELECT {}, 2, 10000 * i, 10000 * i + 500, 5 << 24, 13 FROM n)",
                                                              id)));
    EXPECT_EQ(trace.ops.size(), 20'000) << id;
    EXPECT_THAT(textsOf(trace.info.warnings), testing::Not(Contains(HasSubstr("cut short")))) << id;
  }
}

TEST_F(Import, ADatabaseOpensUpToTheCut) {
  const std::string whole = database(kNsight + R"(
WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
  SELECT 2, 10000 * i, 10000 * i + 500, 5 << 24, 1, 13, i, 0, 1, 1, 1 FROM n)");
  EXPECT_EQ(opened(whole).ops.size(), 2000);
  const Trace trace = opened(whole.substr(0, whole.size() * 2 / 3));
  EXPECT_THAT(trace.ops.size(), AllOf(testing::Gt(500), testing::Lt(2000)));
  EXPECT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("cut short")));
  EXPECT_THAT(refusalOf(whole.substr(0, 40)), HasSubstr("cut short"));
}

TEST_F(Import, OtherDatabasesAndOtherJsonAreRefusedForWhatTheyAre) {
  EXPECT_THAT(refusalOf(database("CREATE TABLE StringTable(id)")), HasSubstr("from nvprof"));
  EXPECT_THAT(refusalOf(database("CREATE TABLE rocpd_op(id)")), HasSubstr("from rocprof"));
  EXPECT_THAT(refusalOf(database("CREATE TABLE books(id)")), HasSubstr("not an export of Nsight"));
  EXPECT_THAT(refusalOf(R"({"traceEvents": [{"ph": "X", "cat": "v8", "ts": 1}]})"),
              HasSubstr("it is JSON, but not a trace"));
  EXPECT_THAT(refusalOf(gzipped("words")), HasSubstr("holds no JSON"));
}

TEST_F(Import, OtherFormatsAreRefusedWithTheWayToConvertThem) {
  const std::string tar = std::string(257, 'x') + "ustar";
  const std::vector<std::array<std::string, 3>> cases{
      {"renamed", "NVIDIA Tegra Profiler Report", "nsys export -t sqlite"},
      {"OLD.QDREP", "anything", "nsys export -t sqlite"},
      {"kernel.ncu-rep", "anything", "Nsight Compute"},
      {"host.xplane.pb", "anything", "JAX"},
      {"contents-come-first.csv", "PK\3\4", "unzip"},
      {"bundle", tar, "tar xf"},
      {"bundle.tgz", gzipped(tar), "tar xf"},
      {"trace.json", "version https://git-lfs.github.com/spec/v1", "git lfs pull"}};
  for (const auto& [name, contents, advice] : cases) {
    EXPECT_THAT(refusalOf(contents, name), AllOf(HasSubstr(name), HasSubstr(advice)));
    EXPECT_TRUE(looksLikeTrace(folder / name)) << name;
  }
  EXPECT_FALSE(looksLikeTrace(folder.with("scenario.json", R"({"steps": []})")));
}

}  // namespace
}  // namespace streamscope::test
