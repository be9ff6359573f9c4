#include "core/4_analysis/analysis.h"

#include "core/1_base/progress.h"
#include "core/4_analysis/findings/find_findings.h"
#include "core/4_analysis/job/rank_waits.h"

namespace streamscope {

Analysis analyse(const Trace& trace, const std::stop_token& stop, Loops loops,
                 std::shared_ptr<const Job> job) {
  Analysis analysis{Dependencies(trace)};
  const Dependencies& graph = analysis.graph;
  throwIfStopped(stop);
  analysis.job = job ? std::move(job) : jobOf(trace);
  analysis.waits = findWaits(
      trace, graph, analysis.job ? waitsForRanks(trace, *analysis.job) : std::vector<Wait>());
  throwIfStopped(stop);
  analysis.path = findCriticalPath(trace, graph, analysis.waits);
  throwIfStopped(stop);
  analysis.loop = loops == Loops::Find ? findLoop(trace) : std::nullopt;
  if (analysis.job) {
    analysis.ofJob = figuresOf(*analysis.job, analysis.loop);
  }
  analysis.toolkit = toolkitOf(trace);
  const HostTime host(trace, graph);
  analysis.idle = findIdle(trace, graph, analysis.waits, host);
  throwIfStopped(stop);
  analysis.findings = findFindings({trace, graph, analysis.waits, analysis.path, host,
                                    analysis.idle, analysis.job.get(), analysis.ofJob},
                                   analysis.loop);
  return analysis;
}

}  // namespace streamscope
