#include <filesystem>

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <unistd.h>

#include "bench/percentiles.h"
#include "bench/synthetic.h"
#include "core/analysis/analysis.h"
#include "core/formats/sstrace.h"
#include "ui/timeline/timeline_model.h"

namespace streamscope::bench {
namespace {

double heapInUse() {
  const auto heap = ::mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// From a file to a model that is ready to draw, and on to the analysed one that replaces it.
void openTraceFile(benchmark::State& state) {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / ("streamscope-bench-" + std::to_string(::getpid()));
  saveTrace(syntheticTrace(state.range()), file);
  while (state.KeepRunning()) {
    const double before = heapInUse();
    const auto bytesPerOp = [&] {
      return (heapInUse() - before) / static_cast<double>(state.range());
    };
    std::shared_ptr<Trace> trace;
    std::unique_ptr<TimelineModel> model;
    state.counters["first_ms"] = millisecondsOf([&] {
      trace = std::make_shared<Trace>(readSstrace(file));
      model =
          std::make_unique<TimelineModel>(std::shared_ptr<const Trace>(trace), Grouping::Streams);
    });
    state.counters["first_bytes_per_op"] = bytesPerOp();
    model = std::make_unique<TimelineModel>(std::move(*trace));
    state.counters["analysed_bytes_per_op"] = bytesPerOp();
  }
  state.counters["file_bytes_per_op"] =
      static_cast<double>(std::filesystem::file_size(file)) / static_cast<double>(state.range());
  std::filesystem::remove(file);
}
BENCHMARK(openTraceFile)->Arg(1'000'000)->Arg(10'000'000)->Unit(benchmark::kMillisecond);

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
