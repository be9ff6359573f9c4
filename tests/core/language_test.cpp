// The steps that hold others, and those whose meaning depends on the steps before them.

#include <set>

#include <gmock/gmock.h>

#include "core/4_scenario/document/edit.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/4_scenario/expand/expand.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Program programOf(const std::string& steps) {
  return expand({"s.yaml", R"(streams: {A: {}, B: {}, far: {device: 1}}
buffers: {h: {memory: pinned, size: 1MiB}, p: {memory: pageable, size: 1MiB}, d: {memory: device, size: 1MiB}}
steps: [)" + steps + "]"});
}

TEST(Language, TheSamplesHaveEveryStepThatRunsOnAGpu) {
  std::set kinds{StepKind::Collective};
  for (const char* file : {"whole-language.yaml", "newer-features.yaml"}) {
    const Scenario sample = parseScenario(contentsOf(dataFile(file)), "");
    forEachStep(sample.steps, [&](const Step& step) { kinds.insert(step.kind); });
  }
  EXPECT_EQ(kinds.size(), kEnumNames<StepKind>.size());
}

TEST(Language, EachThreadHasItsOwnDefaultStreamAndIsUsedAgain) {
  const Program program = programOf(
      "repeat: {times: 2, steps: [threads: {each: [[kernel: {stream: per_thread}], [kernel: "
      "{stream: per_thread}]]}]}");
  ASSERT_EQ(program.threads.size(), 3);
  EXPECT_EQ(program[program.calls[1].stream].name, "per_thread (thread 1)");
  EXPECT_NE(program.calls[1].stream, program.calls[2].stream);
  EXPECT_EQ(program.calls[1].stream, program.calls[5].stream);
  EXPECT_EQ(program.calls[4].as<program::Fork>()->joinPosition(), 7);
}

TEST(Language, AThreadCountsItsAwaitsOnFromItsParents) {
  const Program program = programOf(
      "await: {flag: f}, threads: {each: [[await: {flag: f}], [await: {flag: f}]]}, await: {flag: "
      "f}");
  std::vector<std::uint32_t> counts;
  for (const program::Call& call : program.calls) {
    if (call.is<program::Await>()) {
      counts.push_back(call.as<program::Await>()->count);
    }
  }
  EXPECT_THAT(counts, ElementsAre(1, 2, 2, 3));
}

TEST(Language, AGraphsStreamsAndEventsBecomeEdges) {
  const Program program = programOf(R"(graph: {stream: A, launches: 3, steps: [
      kernel, record: {event: e}, kernel: {stream: B}, wait: {event: e, stream: B}, kernel: {stream: B}, kernel]})");
  ASSERT_EQ(program.graphs.size(), 1);
  const std::vector<program::Graph::Node>& nodes = program.graphs[0].nodes;
  EXPECT_THAT(nodes[1].after, ElementsAre());
  EXPECT_THAT(nodes[2].after, ElementsAre(0, 1));
  EXPECT_THAT(nodes[3].after, ElementsAre(0));
  EXPECT_EQ(program.calls.size(), 3 + 1);
}

TEST(Language, OnlyAKernelsFirstLaunchIsCold) {
  EXPECT_EQ(coldLaunches(programOf("repeat: {times: 100, steps: [kernel: {cold: true}]}")), 1);
  EXPECT_EQ(coldLaunches(
                programOf("repeat: {times: 3, as: i, steps: [kernel: {name: k$i, cold: true}]}")),
            3);
}

TEST(Language, ABufferIsPinnedWhileItIsRegistered) {
  const Program program = programOf(
      "register: {buffer: p}, copy: {from: p, to: d}, unregister: {buffer: p}, copy: {from: p, to: "
      "d}");
  EXPECT_EQ(program.calls[1].as<program::Copy>()->from.memory, Memory::Pinned);
  EXPECT_EQ(program.calls[3].as<program::Copy>()->from.memory, Memory::Pageable);
}

TEST(Language, LoadingAsksForEachBlocksShareOfSharedMemory) {
  EXPECT_EQ(programOf("kernel: {blocks: 8, loads: d}").calls[0].as<program::Kernel>()->sharedMemory,
            128 << 10);
}

TEST(Language, MistakesSayWhatIsWrong) {
  for (const auto& [steps, message] : std::vector<std::pair<std::string, std::string>>{
           {"kernel: {reads: [p]}", "a kernel cannot touch 'p', which is pageable"},
           {"kernel: {loads: d, shared_memory: 1KiB}", "use more blocks"},
           {"kernel: {reads: [d, d, d, d, d], writes: [d, d, d, d]}", "at most 8 regions"},
           {"repeat: {times: 33, as: i, steps: [kernel: {name: k$i, cold: true}]}",
            "at most 32 kernels"},
           {"repeat: {times: 9, steps: [kernel: {rounds: 1000000}]}", "more than 4000000"},
           {"graph: {launches: 3000000, steps: [kernel, kernel]}", "more than 4000000"},
           {"alloc: {buffer: d}, alloc: {buffer: d}", "allocated already"},
           {"alloc: {buffer: h, stream: A}", "only device memory is stream-ordered"},
           {"alloc: {buffer: d, stream: far}", "must be a stream of GPU 0"},
           {"register: {buffer: h}", "only pageable memory can be registered"},
           {"unregister: {buffer: p}", "is not registered"},
           {"register: {buffer: p}, free: {buffer: p}", "unregister it first"},
           {"prefetch: {region: d}", "only managed memory"},
           {"persist: {region: h}", "L2 holds device or managed memory"},
           {"query: {stream: A, event: e}", "either 'stream' or 'event'"},
           {"await: {}", "needs 'flag'"},
           {"sync: {device: 16}", "from 0 to 15"},
           {"record: {event: e}, record: {event: e, stream: far}", "an event belongs to one GPU"},
           {"graph: {steps: [sync]}", "a graph cannot hold 'sync'"},
           {"graph: {steps: [signal: {flag: f}]}", "only in a stream's order"},
           {"graph: {steps: [copy: {from: h, to: d, sync: true}]}", "cannot hold the plain call"},
           {"record: {event: e}, graph: {steps: [wait: {event: e}]}",
            "put the wait before the graph"},
           {"graph: {steps: [memset: {to: d}]}, alloc: {buffer: d}", "has no address yet"},
           {"threads: {each: [kernel: {}]}", "a list of steps for each thread"},
           {"thread: {}", "did you mean 'threads'"}}) {
    EXPECT_THAT(errorOf([text = steps] { programOf(text); }),
                testing::AllOf(HasSubstr("s.yaml:3:"), HasSubstr(message)));
  }
}

TEST(Language, AStepMovesThroughEachThreadAndNeverBetweenThem) {
  Scenario scenario = parseScenario("steps: [sync, threads: {each: [[], [kernel]]}]", "");
  const auto sizes = [&] {
    const Step& threads = *findStep(scenario, StepId(1));
    return std::vector{threads.body.size(), threads.body.front().body.size(),
                       threads.body.back().body.size()};
  };
  for (const auto& expected :
       std::vector<std::vector<std::size_t>>{{2, 1, 1}, {2, 0, 2}, {2, 0, 2}, {2, 0, 1}}) {
    ASSERT_TRUE(moveStep(scenario, StepId(0), Direction::Later));
    EXPECT_EQ(sizes(), expected);
  }
  EXPECT_FALSE(moveStep(scenario, StepId(2), Direction::Earlier));

  insertStep(scenario, {.kind = StepKind::Thread}, StepId(4), true);
  insertStep(scenario, {.kind = StepKind::Thread}, StepId(0), true);
  EXPECT_EQ(sizes().front(), 3);
  EXPECT_EQ(parseScenario(printScenario(scenario), "").steps.back().kind, StepKind::Threads);
}

TEST(Language, CommentsInThreadsSurviveSaving) {
  const std::string saved = printScenario(parseScenario(R"(steps:
  - threads:
      each:
        # the producer
        - - kernel: {}  # first
          # then
          - sync: {}
        - []
)",
                                                        ""));
  EXPECT_THAT(saved, testing::AllOf(HasSubstr("# the producer"), HasSubstr("# first"),
                                    HasSubstr("# then")));
  EXPECT_EQ(printScenario(parseScenario(saved, "")), saved);
}

}  // namespace
}  // namespace streamscope::test
