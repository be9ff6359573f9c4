#include "cupti/runner/measure.h"

#include <chrono>
#include <condition_variable>
#include <ctime>
#include <set>
#include <thread>

#include <fmt/core.h>

#include "core/4_ingest/assembly/unfinished.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/program/api_calls.h"
#include "core/4_scenario/traces/scenario_info.h"
#include "cupti/runner/annotate.h"
#include "cupti/runner/gpu.h"

namespace streamscope {
namespace {

/// A warm-up makes every call once, to load the kernels and have the driver make its queues and
/// staging buffers. It need not sit through long kernels.
constexpr Nanos kWarmUpSpin = 2 * kMillisecond;

/// A warm-up also wakes a GPU that has idled. One that has no other purpose is left out if it would
/// keep the user waiting for longer than this.
constexpr Nanos kLongWarmUp = 20 * kMillisecond;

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
  trace.info.recordedAt = formatUtc(std::time(nullptr) * kSecond);
  return trace;
}

/// What tells apart the calls for whose first use the driver has work to do.
auto kindsOfCall(const Program& program) {
  std::set<std::tuple<Index<program::Stream>, std::string_view, Memory, Memory>> kinds;
  for (const program::Call& call : program.calls) {
    const auto* copy = call.as<program::Copy>();
    const program::Region from = copy != nullptr ? copy->from : program::Region();
    const program::Region to = copy != nullptr ? copy->to : program::Region();
    if (apiNameOf(call, program).empty()) {
      continue;
    }
    kinds.emplace(call.stream, apiNameOf(call, program), from.memory, to.memory);
  }
  return kinds;
}

}  // namespace

bool Measurer::adopt(Program program, bool traced) {
  if (program_ && *program_ == program) {
    return true;
  }
  auto next = std::make_unique<const Program>(std::move(program));
  bool warm = false;
  if (resources_) {
    executor_.reset();
    requireGpusSuit(*next);
    Tracer::expect(traced ? next->calls.size() : 0);
    warm = resources_->refit(*next) && next->graphs.empty() && next->threads.size() == 1 &&
           std::ranges::includes(kindsOfCall(*program_), kindsOfCall(*next));
  } else {
    if (traced) {
      tracer_.emplace(next->calls.size());
      lacksPageFaults_ = hasManagedMemory(*next) && !tracer_->tracePageFaults();
    }
    requireGpusSuit(*next);
    resources_.emplace(*next);
  }
  program_ = std::move(next);
  executor_.emplace(*program_, *resources_);
  return warm;
}

void Measurer::getReady() {
  if (executor_) {
    const auto start = std::chrono::steady_clock::now();
    executor_->reset();
    if (tracer_) {
      tracer_->collect();
    }
    warmUpTakes_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  }
}

RunOutcome Measurer::measure(const RunRequest& request) {
  if (request.scenario.text.empty()) {
    return {.trace = describeGpu()};
  }
  auto advance = [&, done = 0U](std::string activity) mutable {
    onProgress_({done++, request.runs + 2, std::move(activity)});
  };

  const Scenario scenario = parseScenario(request.scenario.text, request.scenario.name);
  Program expanded = expand(scenario, request.scenario.choices);
  refuseIfSimulatedOnly(expanded, "the scenario was not run on the GPU");
  if (!program_) {
    applySettings(expanded.settings);
  }
  advance("setting up the GPU");
  Trace blank = emptyTrace(scenario, request, expanded.devices);
  const bool warm = adopt(std::move(expanded), request.traced);
  const Program& program = *program_;
  if (lacksPageFaults_) {
    blank.info.warn(WarningKind::NoPageFaults,
                    "CUPTI cannot trace page faults on this machine, so they are not shown");
  }

  advance("warming up");
  if (!warm || warmUpTakes_ < kLongWarmUp) {
    runWatched(*executor_, {request.timeout, request.traced, kWarmUpSpin, true}, onStuck_);
    if (tracer_) {
      tracer_->collect();
    }
  }

  std::vector<Trace> runs;
  std::vector<Nanos> wallTimes;
  for (std::uint32_t run = 1; run <= request.runs; ++run) {
    advance(fmt::format("run {} of {}", run, request.runs));
    Execution execution = runWatched(*executor_, {request.timeout, request.traced}, onStuck_);
    Trace& trace = runs.emplace_back(blank);
    if (tracer_) {
      activity::Records records = tracer_->collect();
      foldCallsOfSteps(records, program);
      assembleTrace(records, annotate(std::move(execution.annotations), program), trace);
      addGraphEdges(trace, program);
    }
    if (execution.timedOut) {
      const Error error = timeOut(request.timeout, "; the timeline shows it up to there");
      trace.info.warn(WarningKind::TimedOut, error.what());
      markTimedOut(trace, request.timeout);
      return {std::move(trace), error};
    }
    wallTimes.push_back(tracer_ ? extentOf(trace).duration() : execution.wall);
  }
  warmUpTakes_ = wallTimes.back();
  return {.trace = medianRun(std::move(runs), std::move(wallTimes))};
}

}  // namespace streamscope
