#include "core/4_analysis/analysis.h"

#include "core/1_base/parallel.h"
#include "core/1_base/progress.h"
#include "core/3_trace/ranks.h"
#include "core/4_analysis/findings/find_findings.h"
#include "core/4_analysis/job/rank_waits.h"
#include "core/4_analysis/loop/beats.h"
#include "core/4_analysis/waits/contention.h"

namespace streamscope {

// Stages that do not need each other run two at a time. More would take more memory.
Analysis analyse(const Trace& trace, const std::stop_token& stop, Loops loops,
                 std::shared_ptr<const Job> job) {
  const bool isLarge = trace.ops.size() > kOpsWorthAThread && usableCores() > 1;
  Contention contention(trace);
  std::optional<Loop> loop;
  auto ahead = meanwhile(isLarge, [&] {
    loop = loops == Loops::Find ? findLoop(trace) : std::nullopt;
    job = job ? job : jobOf(trace);
    if (isLarge) {
      contention.prepare();
    }
  });
  Analysis analysis{Dependencies(trace)};
  const Dependencies& graph = analysis.graph;
  ahead.get();
  analysis.loop = std::move(loop);
  analysis.job = job;
  throwIfStopped(stop);
  analysis.waits = findWaits(trace, graph, std::move(contention),
                             job ? waitsForRanks(trace, *job) : std::vector<Wait>());
  throwIfStopped(stop);

  WhatIf whatIf(trace, graph, analysis.waits, analysis.loop);
  auto prepared = meanwhile(isLarge, [&] { whatIf.prepare(); });
  analysis.path = findCriticalPath(trace, graph, analysis.waits);
  if (job) {
    analysis.ofJob =
        hasGpusAsRanks(trace) ? figuresOfScenario(*job) : figuresOf(*job, analysis.loop);
  }
  analysis.toolkit = toolkitOf(trace);
  const HostTime host(trace, graph);
  analysis.idle = findIdle(trace, graph, analysis.waits, host);
  throwIfStopped(stop);
  analysis.races = racesOf(trace, analysis.toolkit);
  if (!trace.info.has(WarningKind::Checked)) {  // Otherwise they would be about the check's costs.
    analysis.findings = findFindings({trace, graph, analysis.waits, analysis.path, host,
                                      analysis.idle, job.get(), analysis.ofJob},
                                     analysis.loop, whatIf, isLarge ? 2 : 1);
  }
  if (isLarge) {
    prepared.get();  // For what it may have thrown.
  }
  return analysis;
}

GpuTime AnalysedTrace::gpuTime() const {
  const bool isAlone = analysis.loop && !analysis.job;
  return gpuTimeIn(trace, analysis.idle, focus(),
                   isAlone ? std::optional(loops::busiestProcess(trace)) : std::nullopt);
}

}  // namespace streamscope
