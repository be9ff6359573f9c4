#pragma once

#include <deque>
#include <map>
#include <vector>

#include "core/4_scenario/check/event_book.h"
#include "core/4_scenario/check/lanes.h"
#include "core/4_scenario/program/api_calls.h"
#include "core/4_scenario/sim/flags.h"
#include "core/4_scenario/sim/roster.h"

namespace streamscope::check {

/// Makes one walk. Threads and work are tasks, as in the simulator, but time only orders the calls.
/// Private to the walk.
class Walker {
 public:
  /// How the threads of a `threads` step take turns.
  struct Schedule {
    bool sideBySide = false;
    bool reversed = false;
  };

  /// With all that is possible, threads issue in the one order that `schedule` gives, and share a
  /// clock that means nothing.
  Walker(const Program& program, Certainty certainty, Schedule schedule, Observer& observer);

  /// Returns the spin at which it came to a halt, if it did.
  std::optional<sim::Hang> walk();
  [[nodiscard]] Stall explain(const sim::Hang& hang) const;

 private:
  using Dependencies = Lanes::Dependencies;
  struct GraphRun;

  sim::Task runThread(std::size_t begin, std::size_t end, Clock& host);
  sim::Task runBranch(program::Fork::Branch branch, Nanos delay, Clock& host, sim::Counter& ended);
  sim::Task runFork(const program::Fork& fork, Clock& host);
  sim::Task makeCall(CallPosition position, Clock& host);
  Dependencies syncedBy(CallPosition position, const Clock& host);

  /// `empty` gives the stream nothing to do, to learn when it has got that far.
  WorkPtr issue(CallPosition position, const Clock& caller, bool empty = false);
  void followColdKernels(const program::Call& call, const Clock& host, const WorkPtr& work,
                         Dependencies& dependencies);
  sim::Task runWork(WorkPtr work, Dependencies dependencies, Clock issuer, Epoch first,
                    std::uint32_t issueNumber, bool empty);
  /// For anything but the launch of a graph.
  sim::Task runAction(Moment moment, Clock& clock);
  /// For a kernel that skips its grid wait, and so follows only `start`.
  sim::Task runAhead(Moment moment, Clock start, Clock& clock);
  sim::Task runRounds(Moment moment, Clock& clock);
  sim::Task runCollective(Moment moment, Clock& clock);
  sim::Task runGraph(Moment launch, Clock& clock);
  sim::Task runNode(GraphRun& run, std::size_t node);
  void signal(Index<program::Flag> flag, const Clock& clock);
  sim::Task await(Index<program::Flag> flag, std::uint32_t count, CallPosition waiter,
                  Clock& clock);

  [[nodiscard]] CallPosition nextSignaller(Index<program::Flag> flag) const;
  [[nodiscard]] CallPosition whereStuck(CallPosition unissued) const;

  const Program& program_;
  Certainty certainty_;
  Schedule schedule_;
  Observer& observer_;
  sim::Agenda agenda_;
  sim::Flags flags_;
  std::vector<std::vector<Clock>> signals_;  ///< By flag: what is behind its first n signals.
  sim::Roster roster_;
  Lanes lanes_;
  EventBook events_;
  std::vector<std::uint32_t> hostTicks_;
  std::map<std::pair<std::uint32_t, Index<program::Stream>>, Epoch> graphLanes_;
  bool hasSkippedWaits_;
  /// By the chain of a stream: those on which its kernels run ahead, the next to be used first.
  std::map<std::uint32_t, std::deque<Epoch>> chainsAhead_;
  std::vector<WorkPtr> loading_;  ///< By GPU: what loads the latest cold kernel.
  std::uint32_t issued_ = 0;

  // To explain a halt.
  std::vector<bool> finished_;                      ///< By call, with its work.
  std::vector<CallPosition> inCall_;                ///< By thread.
  std::map<CallPosition, WorkPtr> signallers_;      ///< Issued, and not done.
  std::map<CallPosition, Dependencies> awaitedBy_;  ///< The syncs that have not returned.
};

}  // namespace streamscope::check
