#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/4_scenario/check/access_log.h"
#include "core/4_scenario/check/problem.h"
#include "core/4_scenario/check/walk.h"

namespace streamscope::check {

/// Puts faults into words, once for each pair of steps however often a loop repeats them.
class ProblemList {
 public:
  struct Touch {
    Actor actor;
    const program::Region& region;
    program::Access access;
  };

  /// `lines` is by step.
  ProblemList(const Program& program, std::vector<int> lines)
      : program_(program), lines_(std::move(lines)) {}

  void race(const Touch& one, const Touch& other);
  void ambiguousWait(CallPosition wait, CallPosition record);
  /// `free` comes before `use` or has no order with it. `use` may be a second free.
  void useAfterFree(Actor use, CallPosition free, Index<program::Buffer> buffer);
  void useBeforeAlloc(Actor use, CallPosition alloc, Index<program::Buffer> buffer);
  /// `other` allocates or frees the buffer on another thread.
  void allocWhileAllocated(CallPosition alloc, CallPosition other, Index<program::Buffer> buffer);
  void unrecordedEvent(std::string_view event, CallPosition wait, CallPosition record);
  void timerMissesWork(CallPosition stop, CallPosition work);
  void deadlock(const Stall& stall, std::string_view gpu);

  std::vector<Problem> take() { return std::move(problems_); }

 private:
  [[nodiscard]] Actor actorAt(CallPosition position) const {
    return {position, position ? &program_[position] : nullptr};
  }
  /// The problem to fill in, or null if those steps have one of that kind already.
  Problem* add(ProblemKind kind, Actor first, Actor second);
  [[nodiscard]] int lineOf(Actor actor) const;
  /// "'produce' (line 5)".
  [[nodiscard]] std::string name(Actor actor) const;
  /// "in stream A", or "on the host".
  [[nodiscard]] std::string where(Actor actor) const;
  /// How to make `later` follow `earlier`.
  [[nodiscard]] std::string ordering(Actor earlier, Actor later) const;
  /// Each completes a race if its mechanism is the cause, and says whether it is.
  bool explainBatch(const Touch& first, const Touch& second, Problem& race) const;
  static bool explainSkippedWait(const Touch& first, const Touch& second, Problem& race);
  bool explainReuse(const Touch& first, const Touch& second, Problem& race) const;
  /// The buffer that a step knows the region by, which for a cached block is its borrower.
  [[nodiscard]] const program::Buffer& bufferOf(const Touch& touch) const;
  [[nodiscard]] std::pair<std::string, std::string> obstacleAndFix(const Stall& stall,
                                                                   std::string_view gpu) const;
  /// The start of a sentence about the obstacle, if a sync stands between it and the signaller.
  [[nodiscard]] std::string throughSync(const Stall& stall) const;
  void deadlockInCollective(const Stall& stall, std::string_view gpu);

  const Program& program_;
  std::vector<int> lines_;
  std::set<std::tuple<ProblemKind, StepId, StepId>> seen_;
  std::vector<Problem> problems_;
};

}  // namespace streamscope::check
