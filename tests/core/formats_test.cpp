#include <algorithm>
#include <random>

#include <gmock/gmock.h>

#include "core/1_base/json.h"
#include "core/3_trace/files/sstrace.h"
#include "core/3_trace/validate.h"
#include "core/4_analysis/waits/kept_waits.h"
#include "core/4_ingest/open_trace.h"
#include "core/6_experiment/export/export.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"

namespace streamscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Formats : public testing::Test {
 protected:
  std::string exported(const Trace& trace, const std::string& name) {
    exportData(trace, std::nullopt, folder / name);
    return contentsOf(folder / name);
  }
  Trace opened(std::string_view contents) { return openTrace(folder.with("input", contents)); }

  Folder folder;
};

// This file was written by version 1 of the format. Every later release must open it, whole.
TEST_F(Formats, AVersion1RecordingOpens) {
  const Trace trace = everyStep();
  EXPECT_EQ(provenance(trace), "measured on NVIDIA H200");
  EXPECT_EQ(trace.devices[DeviceId(0)].multiprocessors, 132);
  EXPECT_EQ(trace.info.scenario.text, contentsOf(dataFile("every-step.yaml")));
  EXPECT_EQ(trace.info.runWallTimes.size(), 5);
  EXPECT_TRUE(trace.info.warnings.empty());
  EXPECT_EQ(trace.calls.size(), 19);
  EXPECT_EQ(trace.ops.size(), 10);
  EXPECT_EQ(trace.marks.size(), 5);
  const Op tile = op(trace, "tile down");
  EXPECT_EQ(tile.end - tile.start, 6112);
  EXPECT_EQ(tile.rows, 1024);
  EXPECT_EQ(tile.to, Memory::Mapped);
  EXPECT_EQ(trace.stepOf(tile.call), StepId(7));
}

TEST_F(Formats, NothingIsLostInEitherFormat) {
  Trace trace = everyStep();
  trace.info.warn(WarningKind::NoWork, "a \"warning\"\n");
  trace.info.warn(WarningKind::DroppedRecords, "a loss");
  trace.info.scenario.text = "steps: []\n";
  trace.info.scenario.choices = {"variant", {"a=1"}};
  trace.overheads.add({5, (Nanos{1} << 53) - 1, OverheadKind::ModuleLoad, CallId(2)});
  for (const char* name : {"t.sstrace", "t.json"}) {
    const Trace back = opened(exported(trace, name));
    EXPECT_EQ(back.info, trace.info) << name;
    EXPECT_EQ(dump(back), dump(trace)) << name;
  }
}

TEST_F(Formats, GraphEdgesKernelLimitsAndPageFaultsAreKept) {
  Trace trace = everyStep();
  trace.devices.set<&Device::residentKernels>(DeviceId(0), 32);
  trace.calls.set<&Call::graph>(CallId(2), 7);
  trace.graphEdges.add({7, 1, 3});
  trace.graphEdges.add({7, 2, 3});
  addPageFaults(trace, DeviceId(0), {1000, 2500});
  for (const char* name : {"t.sstrace", "t.json"}) {
    EXPECT_THAT(
        dump(opened(exported(trace, name))),
        testing::AllOf(dump(trace), HasSubstr(" resident_kernels=32"), HasSubstr(" graph=7 basis="),
                       HasSubstr("graph_edges graph=7 from=2 to=3\n"),
                       testing::ContainsRegex("end_ns=2500 kind=page_faults [^\n]* device=0")))
        << name;
  }
}

TEST_F(Formats, ALongTraceSpansMessages) {
  TraceBuilder b;
  const StreamId stream = b.stream("A");
  for (Nanos i = 0; i < 70'000; ++i) {
    b.op(stream, "k", {i, i + 1});
  }
  const std::string bytes = exported(b.trace, "t.sstrace");
  const Trace whole = opened(bytes);
  ASSERT_EQ(whole.ops.size(), 70'000);
  EXPECT_EQ(whole.ops[OpId(69'999)].start, 69'999);
  EXPECT_EQ(opened(bytes.substr(0, bytes.size() - 200)).ops.size(), 70'000 * 15 / 16);
}

TEST_F(Formats, LargeFramesAreKeptInOrderUpToAnyDamage) {
  TraceBuilder b;
  const StreamId stream = b.stream("A");
  Nanos now = 0;
  for (std::minstd_rand noise; b.trace.ops.size() < 300'000;) {  // Times that do not compress.
    const Nanos start = std::exchange(now, now + static_cast<Nanos>(noise()));
    b.op(stream, "k", {start, now});
  }
  const std::string bytes = exported(b.trace, "t.sstrace");
  EXPECT_EQ(opened(bytes).ops[OpId(299'999)].end, now);

  FrameReader frames;
  frames.feed(bytes);
  std::size_t lastLarge = 0;
  for (std::size_t at = kTraceMagic.size() + 4; const auto frame = frames.nextFrame();) {
    lastLarge = frame->size() > 100'000 ? at : lastLarge;
    at += 4 + frame->size();
  }
  for (const auto& [offset, damage] : {std::pair(3U, "impossible length"), {5000U, "checksum"}}) {
    std::string damaged = bytes;
    damaged[lastLarge + offset] ^= 0x5A;
    const Trace part = opened(damaged);
    EXPECT_EQ(part.ops.size(), 300'000 * 15 / 16) << damage;
    EXPECT_THAT(textsOf(part.info.warnings), Contains(HasSubstr(damage)));
  }
}

TEST_F(Formats, ACutOrDamagedFileGivesItsIntactPartOrAClearError) {
  const Trace original = everyStep();
  const std::string bytes = contentsOf(dataFile("every-step.sstrace"));
  const std::string rows = dump(original);
  int partial = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    std::string damaged = bytes;
    damaged[at] ^= 0x5A;
    for (const std::string& input : {bytes.substr(0, at), damaged}) {
      Trace trace;
      if (const std::string error = errorOf([&] { trace = opened(input); });
          error != "nothing was thrown") {
        ASSERT_THAT(error, HasSubstr("cannot open " + folder / "input")) << at;
      } else if (trace.info != original.info || dump(trace) != rows) {
        ASSERT_THAT(textsOf(trace.info.warnings), Contains(HasSubstr("only the first part"))) << at;
        ASSERT_TRUE(rows.starts_with(dump(trace))) << at;
        ++partial;
      }
    }
  }
  EXPECT_GT(partial, 100);
}

TEST_F(Formats, WhatCannotBeReadIsNamed) {
  std::string newer = contentsOf(dataFile("every-step.sstrace"));
  newer[8] = 2;
  EXPECT_THAT(errorOf([&] { opened(newer); }), HasSubstr("needs a newer Streamscope"));
  EXPECT_THAT(errorOf([&] { opened("steps: []"); }), HasSubstr("it is not a trace"));
  EXPECT_THAT(errorOf([&] { opened(R"({"traceEvents": []})"); }), HasSubstr("not a trace that"));
  EXPECT_THAT(errorOf([&] { opened(R"({"traceEvents": [)"); }), HasSubstr("cut short"));
}

TEST_F(Formats, ReferencesThatLeadNowhereAreRefused) {
  TraceBuilder b;
  b.op(StreamId(7), "k", {0, 1});
  EXPECT_THAT(errorOf([&] { opened(exported(b.trace, "t.sstrace")); }),
              HasSubstr("'stream' is out of range in row 0 of calls"));
}

TEST_F(Formats, JsonMayBeReorderedButNotThinnedOut) {
  Json json = Json::parse(exported(everyStep(), "t.json"));
  Json& events = json["traceEvents"];
  std::reverse(events.begin(), events.end());
  EXPECT_EQ(dump(opened(json.dump(2))), dump(everyStep()));

  events.erase(std::ranges::find(events, Json("work"), [](Json& event) { return event["name"]; }));
  EXPECT_THAT(errorOf([&] { opened(json.dump()); }), HasSubstr("row 1 of ops is incomplete"));
}

TEST_F(Formats, JsonHasSlicesAndFlowsInMicroseconds) {
  TraceBuilder b;
  const StreamId a = b.stream("A");
  b.op(a, "k", {1500, 4001});
  b.wait(b.stream("B"), b.record(a));
  const std::string text = exported(b.trace, "t.json");
  EXPECT_THAT(
      text,
      HasSubstr(R"({"ph":"X","name":"k","pid":2,"tid":1000,"cat":"ops","ts":1.500,"dur":2.501,)"));
  EXPECT_THAT(
      text,
      HasSubstr(R"({"ph":"s","name":"event","pid":2,"tid":1001,"cat":"flow","id":2,"ts":4.001)"));
  EXPECT_THAT(
      text,
      HasSubstr(R"({"ph":"f","name":"event","pid":2,"tid":1003,"cat":"flow","id":2,"ts":4.001)"));
  EXPECT_THAT(text, HasSubstr("a made-up GPU (simulated)"));
}

TEST_F(Formats, CsvQuotesNamesAndDefusesFormulas) {
  TraceBuilder b;
  b.op(b.stream("a,\"b\""), "=1+1", {5, 12}, OpKind::Callback);
  const std::string text = exported(b.trace, "t.CSV");
  EXPECT_EQ(
      text.substr(text.find('\n') + 1),
      "0,'=1+1,callback,0,\"a,\"\"b\"\"\",0,5,12,7,,,,,,,,,,,simulated,a made-up GPU,,,launch,\n");
}

TEST_F(Formats, AnExcerptHoldsTogether) {
  const Trace whole = everyStep();
  const Op kernel = op(whole, "on default");
  const Trace part = explainedExcerpt(whole, {kernel.start + 1, kernel.start + 2});
  EXPECT_EQ(findInconsistency(part), "");
  ASSERT_EQ(part.ops.size(), 1);
  EXPECT_EQ(part.stepOf(op(part, "on default").call), whole.stepOf(kernel.call));
  for (Nanos start = 0; start < extentOf(whole).end; start += 10 * kMicrosecond) {
    ASSERT_EQ(findInconsistency(explainedExcerpt(whole, {start, start + 10 * kMicrosecond})), "");
  }
}

}  // namespace
}  // namespace streamscope::test
