#pragma once

#include <optional>

#include "core/4_analysis/findings/finding.h"
#include "core/4_analysis/findings/what_if.h"
#include "core/4_analysis/waits/critical_path.h"

// One function for each finding. To add one, name it in finding.h, and list it in findings.cpp.
namespace streamscope::detect {

struct Evidence {
  const Trace& trace;
  const Dependencies& graph;
  const Waits& waits;
  const CriticalPath& path;
  Nanos wall;
};

/// The cases that a detector has found. With none, there is no finding.
struct Cases {
  Finding finding;
  Relief relief;
  std::size_t count = 0;
  Nanos total = 0;  ///< Of the cases' times.
  /// Where the evidence is only a hint, the finding needs at least this saving.
  Nanos leastSaving = 0;
  std::optional<Nanos> mostSaving;  ///< By default, the wall time.

  /// A case is an operation, a call or both, and the time in which it shows.
  void add(OpId op, CallId call, TimeRange time);
  void add(const Wait& ofOp) { add(OpId(ofOp.waiter), {}, ofOp.time); }
};

// host_detectors.cpp: the host was held, or was too slow.
Cases pageableCopies(const Evidence& seen);
Cases implicitSyncs(const Evidence& seen);
Cases earlySyncs(const Evidence& seen);
Cases blockingLaunches(const Evidence& seen);
Cases launchBound(const Evidence& seen);
Cases fullLaunchQueue(const Evidence& seen);
Cases lazyLoads(const Evidence& seen);

// order_detectors.cpp: work took turns on the GPU.
Cases defaultStreamWaits(const Evidence& seen);
Cases singleStream(const Evidence& seen);
Cases falseDependencies(const Evidence& seen);
Cases copyEngineWaits(const Evidence& seen);
Cases fullGpu(const Evidence& seen);
Cases callbackStalls(const Evidence& seen);

// transfer_detectors.cpp: data moved slowly.
Cases stridedCopies(const Evidence& seen);
Cases smallCopies(const Evidence& seen);
Cases pageFaults(const Evidence& seen);

}  // namespace streamscope::detect
