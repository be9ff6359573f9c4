#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/1_base/enum_names.h"
#include "core/3_trace/step_id.h"

namespace streamscope {

enum class ProblemKind : std::uint8_t {
  Race,
  UseAfterFree,
  UnrecordedEvent,
  Deadlock,
  TimerMissesWork
};
constexpr auto enumNames(ProblemKind /*tag*/) {
  return makeNames("race", "use_after_free", "unrecorded_event", "deadlock", "timer_misses_work");
}

/// Something wrong with a scenario that is valid.
struct Problem {
  struct Party {
    std::string label;
    int line = 0;
    StepId step;
    CallPosition position;  ///< Of the first call at which it shows.
  };

  ProblemKind kind = ProblemKind::Race;
  std::vector<Party> parties;  ///< Two, unless the fault is that the second is missing.
  std::string message;
  std::string fix;
  /// In a race for a cached block: the free that came without a `record_stream` for the first
  /// party's stream.
  CallPosition earlyFree;
  /// In a race: the second party starts early and skips its wait for the first.
  bool skipsGridWait = false;
};

}  // namespace streamscope
