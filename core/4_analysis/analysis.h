#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "core/4_analysis/findings/advice.h"
#include "core/4_analysis/findings/finding.h"
#include "core/4_analysis/findings/races.h"
#include "core/4_analysis/job/job_figures.h"
#include "core/4_analysis/loop/loop.h"
#include "core/4_analysis/waits/critical_path.h"
#include "core/4_analysis/waits/idle.h"

namespace streamscope {

/// Why everything in a trace waited, and what that cost. It comes from the trace alone, whoever
/// made that, and never from the simulator or the scenario.
struct Analysis {
  Dependencies graph;
  Waits waits;
  CriticalPath path;
  std::optional<Loop> loop;
  /// Null unless the trace is of several ranks. It can have more ranks than the trace has.
  std::shared_ptr<const Job> job;
  JobFigures ofJob;
  PackedList<Idle> idle;
  Toolkit toolkit = Toolkit::Cuda;
  /// Those of the steady state come first, and then the largest saving.
  std::vector<Finding> findings;
  std::vector<ReportedRace> races;
};

/// A pass over fewer operations than this takes less time than to start a thread.
inline constexpr std::size_t kOpsWorthAThread = 5000;

/// One iteration that was cut out of a loop is taken as a whole, although its layers repeat.
enum class Loops : std::uint8_t { Find, Ignore };

/// `job` is for a trace that has only some ranks of it. O(n log n). Throws `Error` if told to stop.
Analysis analyse(const Trace& trace, const std::stop_token& stop = {}, Loops loops = Loops::Find,
                 std::shared_ptr<const Job> job = nullptr);

/// A trace with its analysis.
struct AnalysedTrace {
  explicit AnalysedTrace(Trace whole, Loops loops = Loops::Find)
      : AnalysedTrace(std::make_shared<const Trace>(std::move(whole)), {}, loops) {}
  /// Of one that is being shown already.
  explicit AnalysedTrace(std::shared_ptr<const Trace> whole, const std::stop_token& stop = {},
                         Loops loops = Loops::Find, std::shared_ptr<const Job> job = nullptr)
      : shared(std::move(whole)),
        trace(*shared),
        analysis(analyse(trace, stop, loops, std::move(job))) {}

  /// Of all ranks, even if the trace has only some.
  [[nodiscard]] Summary summary() const {
    return analysis.job && analysis.job->work ? *analysis.job->work : summarise(trace);
  }

  [[nodiscard]] std::string adviceFor(const Finding& finding) const {
    return streamscope::adviceFor(finding, trace, analysis.toolkit);
  }

  /// What a fix would save in each iteration. Nothing for a finding outside the steady state.
  [[nodiscard]] std::optional<Nanos> gainOf(const Finding& finding) const {
    return finding.phase == Phase::Steady && analysis.loop
               ? std::optional(analysis.loop->perIteration(finding.cost))
               : std::nullopt;
  }

  /// The steady state, or else all of the trace.
  [[nodiscard]] TimeRange focus() const {
    return analysis.loop ? analysis.loop->steady() : extentOf(trace);
  }

  /// Within the focus. Unless a loop is a job's, only the GPUs of its process count. O(n log n).
  [[nodiscard]] GpuTime gpuTime() const;

  std::shared_ptr<const Trace> shared;
  const Trace& trace;
  Analysis analysis;
};

}  // namespace streamscope
