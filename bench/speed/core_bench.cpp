#include <benchmark/benchmark.h>

#include "bench/speed/synthetic.h"
#include "core/4_analysis/analysis.h"

namespace streamscope::bench {
namespace {

/// From a trace in memory to its waits, its critical path and its findings.
void analysing(benchmark::State& state, Trace (*make)(std::size_t, std::size_t)) {
  const Trace trace = make(state.range(0), state.range(1));
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(analyse(trace));
  }
}

void sizesAndStreams(benchmark::internal::Benchmark* each) {
  each->ArgNames({"ops", "streams"})
      ->ArgsProduct({{100'000, 1'000'000}, {4, 1000}})
      ->Iterations(1)
      ->Repetitions(7)
      ->ReportAggregatesOnly()
      ->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(analysing, pipeline, simulatedPipeline)->Apply(sizesAndStreams);
BENCHMARK_CAPTURE(analysing, crowd, simulatedCrowd)->Apply(sizesAndStreams);

}  // namespace
}  // namespace streamscope::bench
