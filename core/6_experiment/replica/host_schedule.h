#pragma once

#include <vector>

#include "core/1_base/units.h"
#include "core/4_scenario/document/scenario.h"

namespace streamscope::replica {

/// One thread's steps, with the host's own time put back between them. Calls cost more on one
/// machine than on another, so that time is paced, and takes them in. After a call that blocked, it
/// counts from that call's return, so that it follows whatever a fix gains there.
class HostSchedule {
 public:
  explicit HostSchedule(Nanos start) : due_(start) {}

  /// At that time of the trace.
  void add(Nanos time, std::vector<Step> steps);
  /// The last step held the host until then.
  void blockedUntil(Nanos time);

  std::vector<Step> finish(Nanos end);

 private:
  std::vector<Step> steps_;
  Nanos due_;  ///< When the last host step ended, or the last call that blocked.
  std::size_t callsSince_ = 0;
  bool isPaced_ = false;
};

}  // namespace streamscope::replica
