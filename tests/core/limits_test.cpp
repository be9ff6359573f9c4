#include "core/4_scenario/program/limits.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/1_base/file_limits.h"
#include "core/1_base/frames.h"
#include "core/3_trace/files/sstrace.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "tests/support/packing.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  while (count-- > 0) {
    all += text;
  }
  return all;
}

/// As far as the first few thousand steps, which is all that a prompt refusal may take.
std::string promptRefusalOf(const std::string& scenario) {
  return errorOf([&] { expandStart(parseScenario(scenario, "s"), {}); });
}

std::string refusalOfTrace(const Folder& folder, std::string_view contents) {
  return errorOf([&] { openTrace(folder.with("input", contents)); });
}

TEST(Limits, AScenarioPastOneIsRefusedByName) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {times(65, "- "), "nested more than 64 levels"},
      {"- [" + times(limits::kNodes + 1, "a,") + "]", "s:1:1: more than 500000 values"},
      {"steps:\n" + times(limits::kNodes + 1, "- a\n"), "s:500002:1: more than 500000 values"},
      {"streams: {a: {count: 4096}, b: {}}\nsteps: []", "past the limit"},
      {"steps: [threads: {each: [" + times(65, "[sync],") + "]}]", "at most 64 threads"},
      {"steps: [host: {duration: $" + times(100, "(") + "1ms" + times(100, ")") + "}]", "nested"},
      {"params: {n: 3000}\nsteps: [repeat: {times: $n, steps: [timer: {steps: [repeat: {times: "
       "$n}]}]}]",
       "more than 4000000 steps"}};
  for (const auto& [scenario, refusal] : cases) {
    EXPECT_THAT(promptRefusalOf(scenario), HasSubstr(refusal));
  }
  const Folder folder;
  const std::string large = folder.with("large.yaml", std::string(limits::kScenarioBytes + 1, ' '));
  EXPECT_THAT(errorOf([&] { readScenarioText(large); }), HasSubstr("the limit of 16 MiB"));
}

TEST(Limits, LoopsThatOnlyLookTooLongAreUnrolled) {
  for (const char* inner : {"times: $n", "times: 9999, when: false", "times: $m"}) {
    const std::string scenario = fmt::format(
        "params: {{n: 9999, m: 9999}}\nsteps: [repeat: {{times: 500, as: n, let: {{m: 1}}, steps: "
        "[repeat: {{{}}}]}}]",
        inner);
    EXPECT_EQ(expand({.text = scenario}).calls.size(), 1) << inner;
  }
}

TEST(Limits, UnrolledNamesAreBounded) {
  const std::string scenario =
      "steps: [repeat: {times: 99999, steps: [sync: {label: " + times(4000, "x") + "}]}]";
  EXPECT_THAT(errorOf([&] { expand({.text = scenario}); }),
              HasSubstr("more than 256 MiB of names"));
}

TEST(Limits, WhatUnpacksToFarTooMuchIsRefusedWhole) {
  const Folder folder;
  const std::string spaces = gzipped(std::string(std::size_t{1} << 20, ' '));
  EXPECT_THAT(refusalOfTrace(folder, gzipped(R"({"traceEvents": [)") + times(200, spaces)),
              HasSubstr("unpacks to over 200 times its size"));

  std::string file;
  FrameWriter frames([&](std::string_view bytes) { file += bytes; });
  encodeTrace(everyStep(), frames);
  frames.write(std::string(std::size_t{100} << 20, '\0'));
  EXPECT_THAT(refusalOfTrace(folder, file), HasSubstr("unpacks to over 1000 times its size"));

  const std::string huge = folder.with("huge.json", R"({"traceEvents": [)");
  std::filesystem::resize_file(huge, limits::kTraceBytes + 1);  // It takes no room on the disk.
  EXPECT_THAT(errorOf([&] { openTrace(huge); }), HasSubstr("the limit of 256 GiB"));
}

TEST(Limits, ATraceHasOnlySoManyGpusAndStreams) {
  const Folder folder;
  Trace trace = everyStep();
  while (trace.streams.size() <= limits::kTraceStreams) {
    trace.streams.add(
        {.device = DeviceId(0), .cudaId = static_cast<std::uint32_t>(trace.streams.size())});
  }
  saveTrace(trace, folder / "streams");
  EXPECT_THAT(errorOf([&] { openTrace(folder / "streams"); }),
              HasSubstr("more than 1000000 streams"));

  trace = everyStep();
  trace.devices.growTo(limits::kTraceDevices + 1);
  saveTrace(trace, folder / "gpus");
  EXPECT_THAT(errorOf([&] { openTrace(folder / "gpus"); }), HasSubstr("more than 16384 GPUs"));
}

}  // namespace
}  // namespace streamscope::test
