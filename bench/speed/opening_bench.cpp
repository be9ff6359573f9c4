// From a large file to its picture in a new window, and on until it has been analysed.

#include <fstream>

#include <malloc.h>

#include "bench/speed/paint_watch.h"
#include "bench/speed/percentiles.h"
#include "bench/speed/synthetic.h"
#include "core/3_trace/files/sstrace.h"
#include "tests/support/support.h"

namespace streamscope::bench {
namespace {

/// "VmRSS:" is what the process has in memory now, and "VmHWM:" the most that it has had.
double bytesOf(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

/// Gives back what making the file took. Returns what is left, which is then also the peak.
double startCountingMemory() {
  ::malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
  return bytesOf("VmRSS:");
}

void openTraceFile(benchmark::State& state, Trace (*make)(std::size_t ops)) {
  const test::Folder folder;
  const std::filesystem::path file = folder / "large.sstrace";
  saveTrace(make(state.range()), file);
  const auto ops = static_cast<double>(state.range());
  while (state.KeepRunning()) {
    const double before = startCountingMemory();
    std::optional<test::WindowDriver> ui;
    const double first = millisecondsOf([&] {
      ui.emplace();
      PaintWatch(*ui).follow([&] { ui->window.workspace().opener.open(file); });
    });
    const double more = millisecondsOf([&] {
      if (!ui->window.workspace().runs.analysed()) {
        PaintWatch(*ui).follow([] {});
      }
    });
    state.counters["first_picture_ms"] = first;
    state.counters["analysed_ms"] = first + more;
    state.counters["bytes_per_op"] = (bytesOf("VmRSS:") - before) / ops;
    state.counters["peak_bytes_per_op"] = (bytesOf("VmHWM:") - before) / ops;
  }
  state.counters["file_bytes_per_op"] = static_cast<double>(std::filesystem::file_size(file)) / ops;
}
BENCHMARK_CAPTURE(openTraceFile, synthetic, syntheticTrace)
    ->Arg(1'000'000)
    ->Arg(10'000'000)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);
// As large as a scenario can be.
BENCHMARK_CAPTURE(openTraceFile, pipeline,
                  [](std::size_t ops) { return simulatedPipeline(ops, 4); })
    ->Arg(2'000'000)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace streamscope::bench
