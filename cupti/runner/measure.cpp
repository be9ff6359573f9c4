#include "cupti/runner/measure.h"

#include <chrono>
#include <condition_variable>
#include <ctime>
#include <thread>

#include <fmt/chrono.h>

#include "core/analysis/summary.h"
#include "core/scenario/expand.h"
#include "core/scenario/parse.h"
#include "core/trace/scenario_info.h"
#include "cupti/runner/annotate.h"
#include "cupti/runner/executor.h"
#include "cupti/runner/gpu.h"
#include "cupti/tracer/tracer.h"

namespace streamscope {
namespace {

/// A warm-up makes every call once, to load the kernels and have the driver make its queues and
/// staging buffers. It need not sit through long kernels.
constexpr Nanos kWarmUpSpin = 2 * kMillisecond;

constexpr Nanos kStuckAfterTimeout = kSecond;

Error timeOut(Nanos timeout, std::string_view consequence) {
  return {Fault::TimedOut, fmt::format("the run was stopped at its time-out of {}{}",
                                       formatDuration(timeout), consequence)};
}

Execution runWatched(Executor& executor, const ExecutionOptions& options,
                     const StuckHandler& onStuck) {
  const std::jthread watchdog([&](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(
        lock, finished, std::chrono::nanoseconds(options.timeout + kStuckAfterTimeout),
        [] { return false; });
    if (!finished.stop_requested()) {
      onStuck(timeOut(options.timeout, ", with work still queued on the GPU and no timeline"));
    }
  });
  return executor.run(options);
}

Trace emptyTrace(const Scenario& scenario, const RunRequest& request, std::uint32_t devices) {
  Trace trace = describeGpu(devices);
  setScenario(trace, scenario, request.scenario);
  trace.info.recordedAt = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  return trace;
}

}  // namespace

RunOutcome measure(const RunRequest& request, const ProgressSink& onProgress,
                   const StuckHandler& onStuck) {
  if (request.scenario.text.empty()) {
    return {.trace = describeGpu()};
  }
  auto advance = [&, done = 0U](std::string activity) mutable {
    onProgress({done++, request.runs + 2, std::move(activity)});
  };

  const Scenario scenario = parseScenario(request.scenario.text, request.scenario.name);
  const Program program = expand(scenario, request.scenario.choices);
  applySettings(program.settings);
  advance("setting up the GPU");
  Trace blank = emptyTrace(scenario, request, program.devices);
  std::optional<Tracer> tracer;
  if (request.traced) {
    tracer.emplace(program.calls.size());
    if (std::ranges::count(program.buffers, Memory::Managed, &program::Buffer::memory) > 0 &&
        !tracer->tracePageFaults()) {
      blank.info.warnings.emplace_back(
          "CUPTI cannot trace page faults on this machine, so they are not shown");
    }
  }
  Resources resources(program);
  Executor executor(program, resources);

  advance("warming up");
  runWatched(executor, {request.timeout, request.traced, kWarmUpSpin, true}, onStuck);
  if (tracer) {
    tracer->collect();
  }

  std::vector<Trace> runs;
  std::vector<Nanos> wallTimes;
  for (std::uint32_t run = 1; run <= request.runs; ++run) {
    advance(fmt::format("run {} of {}", run, request.runs));
    Execution execution = runWatched(executor, {request.timeout, request.traced}, onStuck);
    Trace& trace = runs.emplace_back(blank);
    if (tracer) {
      assembleTrace(tracer->collect(), annotate(std::move(execution.annotations), program), trace);
      addGraphEdges(trace, program);
    }
    if (execution.timedOut) {
      const Error error = timeOut(request.timeout, "; the timeline shows it up to there");
      trace.info.warnings.emplace_back(error.what());
      return {std::move(trace), error};
    }
    wallTimes.push_back(tracer ? extentOf(trace).duration() : execution.wall);
  }
  Trace& median = runs[medianPosition(wallTimes)];
  median.info.runWallTimes = std::move(wallTimes);
  return {.trace = std::move(median)};
}

}  // namespace streamscope
