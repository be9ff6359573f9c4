#pragma once

#include <vector>

#include "core/2_rules/cause.h"
#include "core/3_trace/rows.h"
#include "core/4_scenario/sim/agenda.h"

namespace streamscope::sim {

/// The simulator's own record of why it held each operation. None of it reaches the trace, so it
/// can judge the analysis. Until it is switched on, it costs nothing.
class HoldLog {
 public:
  explicit HoldLog(const Agenda& agenda) : agenda_(agenda) {}

  void switchOn() { on_ = true; }

  // Items are those of `Streams`, by their numbers.

  /// The item must wait for `earlier`.
  void follows(std::size_t item, std::size_t earlier, Cause cause);
  /// The item, which the host issued at `issued`, now waits only for its queue.
  void released(std::size_t item, Nanos issued);
  /// The item leaves its queue, where it has been ready since `since`, to do `op`, if any.
  void dispatched(std::size_t item, Nanos since, OpId op);
  /// The item, a wait for a value, has waited since `since`.
  void sawValue(std::size_t item, Nanos since);
  /// The item, a dependent launch, has waited for a trigger since `since`.
  void sawTrigger(std::size_t item, Nanos since);
  void ended(std::size_t item, bool didWork);

  /// A node of the graph whose first node is `first` is launched with it.
  void launchedWith(OpId op, OpId first);
  /// `cause` has held the operation since `since`, if time has passed.
  void held(OpId op, Cause cause, Nanos since);
  /// What holds its later pieces or blocks no longer counts.
  void started(OpId op);
  /// It starts while the kernel before it is running, and so still waits for that.
  void startedEarly(OpId op);
  void faulted(OpId op);

  /// For each of so many operations, the last thing that released it.
  [[nodiscard]] std::vector<Cause> causes(std::size_t operations);

 private:
  struct Hold {
    Nanos until = -1;
    Cause cause = Cause::Launch;
  };
  struct Holds {
    Hold rule;   ///< The last hold by one of CUDA's rules.
    Hold other;  ///< The last hold by the hardware or the driver.
    void add(Hold hold);
  };
  struct Item {
    std::vector<std::pair<std::size_t, Cause>> earlier;
    Holds holds;
    Nanos ended = -1;
    bool didWork = false;
  };
  struct Operation {
    Holds holds;
    bool started = false;
    bool faulted = false;
  };

  void holdItem(std::size_t item, Cause cause, Nanos since);
  Item& itemAt(std::size_t item);
  Operation& operationAt(OpId op);

  const Agenda& agenda_;
  bool on_ = false;
  std::vector<Item> items_;
  std::vector<Operation> operations_;
};

}  // namespace streamscope::sim
