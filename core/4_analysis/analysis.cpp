#include "core/4_analysis/analysis.h"

#include "core/1_base/progress.h"

namespace streamscope {

Analysis analyse(const Trace& trace, const std::stop_token& stop) {
  Analysis analysis{Dependencies(trace)};
  const Dependencies& graph = analysis.graph;
  throwIfStopped(stop);
  analysis.waits = findWaits(trace, graph);
  throwIfStopped(stop);
  analysis.path = findCriticalPath(trace, graph, analysis.waits);
  throwIfStopped(stop);
  analysis.findings = findFindings(trace, graph, analysis.waits, analysis.path);
  return analysis;
}

}  // namespace streamscope
