#include <filesystem>

#include <benchmark/benchmark.h>
#include <unistd.h>

#include "bench/synthetic.h"
#include "core/formats/sstrace.h"
#include "ui/timeline/timeline_model.h"

namespace streamscope::bench {
namespace {

/// From a file to a model that is ready to draw.
void openTraceFile(benchmark::State& state) {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / ("streamscope-bench-" + std::to_string(::getpid()));
  saveTrace(syntheticTrace(state.range()), file);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(TimelineModel(readSstrace(file)));
  }
  state.counters["file_bytes_per_op"] =
      static_cast<double>(std::filesystem::file_size(file)) / static_cast<double>(state.range());
  std::filesystem::remove(file);
}
BENCHMARK(openTraceFile)->Arg(1'000'000)->Arg(10'000'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace streamscope::bench
