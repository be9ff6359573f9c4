#pragma once

#include <optional>
#include <vector>

#include "core/4_analysis/analysis.h"
#include "core/4_analysis/waits/engines.h"

namespace streamscope {

/// What everything holds at one instant of a run.
struct Snapshot {
  struct Holder {
    std::vector<OpId> running;
    /// In the order of issue. A stream's are issued and not yet started. An engine's are those that
    /// nothing else holds up.
    std::vector<OpId> queued;

    bool operator==(const Holder&) const = default;
  };
  struct EngineHolder {
    DeviceId device;
    Engine engine = Engine::Sms;
    Holder holds;

    bool operator==(const EngineHolder&) const = default;
  };

  std::vector<CallId> calls;  ///< By thread; none between calls.
  std::vector<Holder> streams;
  std::vector<EngineHolder> engines;  ///< All that the run uses at any time.

  bool operator==(const Snapshot&) const = default;
};

/// Work runs from its start up to, but not at, its end. O(n).
Snapshot snapshotAt(const AnalysedTrace& run, Nanos time);

/// What holds an operation at that instant; none if nothing does.
std::optional<Wait> waitAt(const Waits& waits, OpId op, Nanos time);

/// The nearest instant after `time` (+1) or before it (-1) at which an operation starts or ends, or
/// else the end or the start of the run. A start that closely follows an end makes one instant with
/// it, the later. O(n log n).
Nanos nextMoment(const Trace& trace, Nanos time, int direction);

}  // namespace streamscope
