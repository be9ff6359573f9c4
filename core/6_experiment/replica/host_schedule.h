#pragma once

#include <functional>
#include <vector>

#include "core/1_base/units.h"
#include "core/4_scenario/document/scenario.h"

namespace streamscope::replica {

/// One thread's steps, with the host's own time put back between them. Calls cost more on one
/// machine than on another, so that time is paced, and takes them in. After a call that blocked, it
/// counts from that call's return, so that it follows whatever a fix gains there.
class HostSchedule {
 public:
  /// Gives the label for the host's work in a stretch of the trace, or nothing.
  using Labeller = std::function<std::string(TimeRange)>;

  HostSchedule(Nanos start, Labeller labelFor) : labelFor_(std::move(labelFor)), due_(start) {}

  /// At that time of the trace.
  void add(Nanos time, std::vector<Step> steps);
  /// The last step held the host until then.
  void blockedUntil(Nanos time);

  std::vector<Step> finish(Nanos end);

 private:
  Labeller labelFor_;
  std::vector<Step> steps_;
  Nanos due_;  ///< When the last host step ended, or the last call that blocked.
  std::size_t callsSince_ = 0;
  bool isPaced_ = false;
};

}  // namespace streamscope::replica
