#include "core/analysis/analysis.h"

#include "core/analysis/findings.h"

namespace streamscope {

Analysis analyse(const Trace& trace) {
  const Dependencies graph(trace);
  Analysis analysis{findWaits(trace, graph)};
  analysis.path = findCriticalPath(trace, graph, analysis.waits);
  analysis.findings = findFindings(trace, graph, analysis.waits, analysis.path);
  return analysis;
}

}  // namespace streamscope
