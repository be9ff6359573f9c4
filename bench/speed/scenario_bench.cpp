// From a scenario's text to its problems, and to its simulated trace. Each runs in a process of its
// own, on one core, so that its time and its peak memory are all its own.

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/sim/simulate.h"

namespace streamscope::bench {
namespace {

/// Every kernel has a name of its own.
constexpr const char* kKernels = R"(
params: {ops: 1}
streams: {s: {count: 4}}
steps: [repeat: {times: $ops, as: i, steps: [kernel: {name: k$i, stream: s$(i % 4), blocks: 8, duration: 10us}]}])";

/// Every chunk has its own part of the host's buffers, and events link its stages.
constexpr const char* kPipelineScenario = R"(
params: {ops: 4, chunk: 64KiB}
streams: {work: {}, down: {}}
buffers:
  h: {memory: pinned, size: $(ops * chunk)}
  d: {memory: device, size: $(ops * chunk)}
steps:
  - repeat:
      times: $(ops / 4)
      as: i
      let: {at: $(i * chunk)}
      steps:
        - copy: {from: {buffer: h, offset: $at, size: $chunk}, to: {buffer: d, offset: $at}, stream: work}
        - kernel: {stream: work, duration: 10us, reads: [{buffer: d, offset: $at, size: $chunk}]}
        - kernel: {stream: work, duration: 10us, writes: [{buffer: d, offset: $at, size: $chunk}]}
        - record: {event: done, stream: work}
        - wait: {event: done, stream: down}
        - copy: {from: {buffer: d, offset: $at, size: $chunk}, to: {buffer: h, offset: $at}, stream: down})";

/// Grids of several waves contend for the SMs from a thousand streams.
constexpr const char* kCrowdScenario = R"(
params: {ops: 1}
streams: {s: {count: 1000, non_blocking: true}}
buffers: {d: {memory: device, size: 1MiB, count: 1000}}
steps:
  - repeat:
      times: $ops
      as: i
      let: {n: $(i % 1000)}
      steps: [kernel: {stream: s$n, blocks: $(100 + i % 7 * 300), threads: 256, duration: 10us, writes: [d$n]}])";

void inOwnProcess(benchmark::State& state, const char* text,
                  void (*work)(const Scenario&, const Program&, const Profile&)) {
  const Choices choices{.overrides = {fmt::format("ops={}", state.range())}};
  rusage usage{};
  while (state.KeepRunning()) {
    const pid_t child = ::fork();
    if (child == 0) {
      const Scenario scenario = parseScenario(text, "");
      work(scenario, expand(scenario, choices), loadProfile(std::string(kDefaultProfile)));
      std::_Exit(0);
    }
    if (int status = 0; ::wait4(child, &status, 0, &usage) != child || status != 0) {
      state.SkipWithError("the process failed");
    }
  }
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

void simulating(benchmark::State& state, const char* text) {
  inOwnProcess(state, text,
               [](const Scenario& /*scenario*/, const Program& program, const Profile& profile) {
                 benchmark::DoNotOptimize(simulate(program, profile));
               });
}

void checking(benchmark::State& state, const char* text) {
  inOwnProcess(state, text,
               [](const Scenario& scenario, const Program& program, const Profile& profile) {
                 benchmark::DoNotOptimize(findProblems(scenario, program, profile));
               });
}

void sizes(benchmark::internal::Benchmark* each) {
  each->Arg(100'000)
      ->Arg(1'000'000)
      ->UseRealTime()
      ->Iterations(1)
      ->Repetitions(7)
      ->ReportAggregatesOnly()
      ->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(simulating, kernels, kKernels)->Apply(sizes);
BENCHMARK_CAPTURE(simulating, pipeline, kPipelineScenario)->Apply(sizes);
BENCHMARK_CAPTURE(simulating, crowd, kCrowdScenario)->Apply(sizes);
BENCHMARK_CAPTURE(checking, kernels, kKernels)->Apply(sizes);
BENCHMARK_CAPTURE(checking, pipeline, kPipelineScenario)->Apply(sizes);
BENCHMARK_CAPTURE(checking, crowd, kCrowdScenario)->Apply(sizes);

}  // namespace
}  // namespace streamscope::bench
