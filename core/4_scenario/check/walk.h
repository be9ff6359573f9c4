#pragma once

#include <cstdint>
#include <optional>

#include "core/2_rules/clock.h"
#include "core/4_scenario/program/program.h"

// A walk goes through a program with no notion of time, each call and each piece of work after all
// that it must follow.
namespace streamscope::check {

struct Moment {
  CallPosition position;
  const program::Call& call;  ///< The one at `position`, or a node of the graph that it launches.
  std::uint32_t issueNumber;  ///< How many calls the walk had made before that one.
  const Clock& clock;
};

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// The host makes a call. `work` is when what it gives to a stream will have ended, if anything.
  virtual void called(const Moment& /*moment*/, Epoch /*work*/) {}
  /// A stream reaches its work, and a kernel loads its shared memory.
  virtual void started(const Moment& /*moment*/) {}
  /// It does that work, or one round of it.
  virtual void worked(const Moment& /*moment*/) {}

  /// A wait or a sync finds that no record of its event is sure to have come before it. `record`
  /// is one that another thread may or may not have made.
  virtual void unrecorded(Index<program::Event> /*event*/, CallPosition /*wait*/,
                          CallPosition /*record*/) {}
  /// Whether the wait binds to this record depends on which thread comes first.
  virtual void ambiguous(CallPosition /*wait*/, CallPosition /*record*/) {}
};

/// Goes by what CUDA guarantees, whichever thread comes first. A flag's nth signal is taken to come
/// before whatever awaits n. Stops short at a deadlock.
void walkGuaranteedOrder(const Program& program, Observer& observer);

/// A spin that never ends, and what keeps its signal from coming. To enter a collective is a signal
/// too.
struct Stall {
  enum class Reason : std::uint8_t {
    TooFewSignals,
    Spinning,       ///< `obstacle` is the signaller itself, or an await ahead of it on its thread.
    HostBlocked,    ///< The signaller is never issued, as its thread is stuck in `obstacle`.
    StreamOrder,    ///< It is behind `obstacle` in its stream.
    DefaultStream,  ///< It follows `obstacle` by the rule of the legacy stream.
    Event,          ///< It is behind the wait `obstacle`.
    Loading,        ///< It is the cold kernel `obstacle`, or behind it.
    /// No rule is in its way, but the GPU has no room. No walk finds this. If `obstacle` is set, it
    /// happens when that is placed first among the kernels that are released together.
    Hardware,
  };

  CallPosition waiter;
  Index<program::Flag> flag;
  std::uint64_t value = 0;  ///< The count at which the flag has stopped.
  CallPosition signaller;   ///< The next call to signal; with too few, the last, if any.
  Reason reason = Reason::TooFewSignals;
  CallPosition obstacle;
  /// If set, the signaller is never issued because its thread waits in `sync` for the work `held`,
  /// and it is that work of which `reason` tells.
  CallPosition sync;
  CallPosition held;
};

/// Adds every wait that CUDA may make. Threads are tried one after another and side by side, both
/// in the order written and in reverse; a deadlock that needs another interleaving is not found.
std::optional<Stall> findStall(const Program& program);

/// How often a call signals a flag.
std::uint64_t signalsOf(const program::Call& call, Index<program::Flag> flag,
                        const Program& program);

}  // namespace streamscope::check
