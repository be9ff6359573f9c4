#include "core/4_analysis/analysis.h"

#include "core/1_base/progress.h"
#include "core/4_analysis/findings/find_findings.h"

namespace streamscope {

Analysis analyse(const Trace& trace, const std::stop_token& stop, Loops loops) {
  Analysis analysis{Dependencies(trace)};
  const Dependencies& graph = analysis.graph;
  throwIfStopped(stop);
  analysis.waits = findWaits(trace, graph);
  throwIfStopped(stop);
  analysis.path = findCriticalPath(trace, graph, analysis.waits);
  throwIfStopped(stop);
  analysis.loop = loops == Loops::Find ? findLoop(trace) : std::nullopt;
  analysis.toolkit = toolkitOf(trace);
  const HostTime host(trace, graph);
  analysis.idle = findIdle(trace, graph, analysis.waits, host);
  throwIfStopped(stop);
  analysis.findings =
      findFindings(trace, graph, analysis.waits, analysis.path, host, analysis.idle, analysis.loop);
  return analysis;
}

}  // namespace streamscope
