#include "core/4_scenario/expand/expand.h"

#include <gmock/gmock.h>

#include "core/1_base/text.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/syntax/scenario_error.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using program::Region;
using testing::ElementsAre;
using testing::HasSubstr;

/// `steps` is on line 3 and starts in column 9.
Program expandSteps(const std::string& steps) {
  return expand({"s.yaml",
                 "streams: {compute: {}, s: {count: 2}}\n"
                 "buffers: {h: {memory: pageable, size: 1KiB}, d: {memory: device, size: 1KiB}}\n"
                 "steps: [" +
                     steps + "]"});
}

std::vector<std::string> labelsOf(const Program& program) {
  const std::vector<std::string_view> labels = namesOf(program.calls, &program::Call::label);
  return {labels.begin(), labels.end()};
}

TEST(Expand, UnrollsLoopsAndTiesEachCallToItsStep) {
  const Program program = expandSteps(R"(
    repeat: {times: 3, as: i, let: {next: $(i + 1)}, steps: [
      kernel: {name: k$next, stream: s$(i % 2), when: $(i != 1)},
      repeat: {times: $i, as: i, steps: [host: {duration: 1us, label: h$i}]}]})");
  EXPECT_THAT(labelsOf(program), ElementsAre("k1", "h0", "k3", "h0", "h1", "end"));
  EXPECT_EQ(program.calls[2].step, StepId(1));
  EXPECT_EQ(program.calls[4].step, StepId(3));
  EXPECT_EQ(program.streams[program.calls[2].stream.value()].name, "s0");
  EXPECT_EQ(program.calls.back().action, program::Action(program::Sync{}));
}

TEST(Expand, WhenComesBeforeTheOtherFields) {
  EXPECT_THAT(labelsOf(expandSteps("kernel: {stream: $nonsense, when: false}")),
              ElementsAre("end"));
}

TEST(Expand, OverridesWinOverTheVariantWhichWinsOverTheParameters) {
  const std::string text = R"(
params: {a: 1, b: 1, sum: $(a + b)}
steps: [kernel: {name: $sum}]
variants: {first: {set: {a: 10}}, second: {set: {a: 20, b: 2}}})";
  const auto name = [&](const Choices& choices) {
    return expand({"s", text, choices}).calls[0].label;
  };
  EXPECT_EQ(name({}), "11");
  EXPECT_EQ(name({"second"}), "22");
  EXPECT_EQ(name({"second", {"b=300"}}), "320");
  EXPECT_THAT(errorOf([&] { name({"secnd"}); }), HasSubstr("did you mean 'second'?"));
  EXPECT_THAT(errorOf([&] { name({"", {"summ=1"}}); }), HasSubstr("did you mean 'sum'?"));
  EXPECT_THAT(errorOf([&] { name({"", {"a"}}); }), HasSubstr("PARAMETER=VALUE"));
}

TEST(Expand, ACopyMovesItsSourceAndPacksTheSideWithoutRows) {
  const auto copy = [](const std::string& fields) {
    return std::get<program::Copy>(expandSteps("copy: {" + fields + "}").calls[0].action);
  };
  const Index<program::Buffer> h(0);
  const Index<program::Buffer> d(1);
  EXPECT_EQ(copy("from: {buffer: h, offset: 1000}, to: d").to, (Region{d, Memory::Device, 0, 24}));
  EXPECT_EQ(
      copy("from: {buffer: h, offset: 8, width: 16, rows: 4, pitch: 100}, to: d"),
      (program::Copy{{h, Memory::Pageable, 8, 16, 4, 100}, {d, Memory::Device, 0, 16, 4, 16}}));
  EXPECT_EQ(
      copy("from: {buffer: h, size: 64}, to: {buffer: d, width: 16, rows: 4, pitch: 336}").from,
      (Region{h, Memory::Pageable, 0, 16, 4, 16}));
}

TEST(Expand, TheSettingSaysWhichStreamIsTheDefault) {
  const auto kind = [](const std::string& setting) {
    const Program program = expand({.text = setting + "\nsteps: [kernel: {}]"});
    return program.streams[program.calls[0].stream.value()].kind;
  };
  EXPECT_EQ(kind(""), StreamKind::Legacy);
  EXPECT_EQ(kind("settings: {default_stream: per_thread}"), StreamKind::PerThread);
}

TEST(Expand, NamesTheCauseOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"kernel: {stream: comptue}",
       "s.yaml:3:26: stream: no stream is called 'comptue'; did you mean 'compute'?"},
      {"kernel: {duration: 5}", "3:28: duration: the time 5 has no unit"},
      {"kernel: {duration: -1ms}", "must be at least 0"},
      {"kernel: {duration: 1MB}", "is not a time"},
      {"kernel: {threads: 2048}", "must be at most 1024"},
      {"kernel: {blocks: 2*4}", "arithmetic goes inside $( )"},
      {"kernel: {blocks: 1.5}", "not a whole number"},
      {"kernel: {duration: 1ms, total_duration: 1ms}", "either this or 'duration'"},
      {"copy: {from: h}", "3:9: a copy needs 'to'"},
      {"copy: {from: hh, to: d}", "no buffer is called 'hh'; did you mean 'h'?"},
      {"copy: {from: h, to: {buffer: d, offset: 1}}", "holds 1023 bytes"},
      {"copy: {from: {buffer: h, offset: 1, size: 1KiB}, to: d}", "runs past the end of 'h'"},
      {"copy: {from: {buffer: h, width: 16, rows: 4, pitch: 337}, to: d}", "runs past the end"},
      {"copy: {from: {buffer: h, width: 1, rows: 4294967297, pitch: 4GiB}, to: d}", "runs past"},
      {"copy: {from: {buffer: h, width: 16, rows: 2, pitch: 8}, to: d}", "at least the width"},
      {"copy: {from: {buffer: h, rows: 2}, to: d}", "needs both 'width' and 'rows'"},
      {"copy: {from: h, to: d, sync: true, stream: s0}", "always uses the default stream"},
      {"memset: {to: h}", "cannot fill 'h'"},
      {"host: {duration: 1us, reads: [d]}", "the host cannot touch 'd'"},
      {"host: {reads: [h]}", "as many 'writes' as 'reads'"},
      {"callback: {api: hostfunc}", "did you mean 'host_func'?"},
      {"sync: {stream: s0, event: e}", "only one of"},
      {"record: {event: e}, record: {event: e, timing: false}", "an earlier record of 'e'"},
      {"repeat: {times: 1000000000}", "more than 4000000"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(errorOf([&] { expandSteps(each.first); }), HasSubstr(each.second));
  }
}

TEST(Expand, AnErrorNamesItsDeclaration) {
  EXPECT_THAT(
      errorOf([] {
        expand({"s", "buffers: {h: {memory: pined}}\nsteps: []"});
      }),
      HasSubstr("s:1:23: in the buffer 'h', memory: 'pined' is not known; did you mean 'pinned'?"));
}

TEST(Expand, AnErrorNamesTheInnermostStep) {
  try {
    expandSteps("kernel: {}, repeat: {times: 1, steps: [kernel: {}, wait: {}]}");
    FAIL() << "a wait needs an event";
  } catch (const ScenarioError& error) {
    EXPECT_EQ(error.place().step, StepId(3));
  }
}

TEST(Expand, AQuickLookStopsEarly) {
  const Scenario scenario = parseScenario("steps: [repeat: {times: 1000000, steps: [sync]}]", "s");
  EXPECT_LT(expandStart(scenario, {}).calls.size(), 10'000);
}

}  // namespace
}  // namespace streamscope::test
