#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/1_base/packed_list.h"
#include "core/3_trace/trace.h"
#include "core/4_analysis/waits/critical_path.h"

namespace streamscope {

enum class FindingKind : std::uint8_t {
  PageableCopy,
  DefaultStream,
  ImplicitSync,
  EarlySync,
  SingleStream,
  LaunchBlocking,
  LaunchBound,
  LaunchQueueFull,
  FalseDependency,
  CopyEngine,
  GpuFull,
  CallbackStall,
  LazyLoading,
  StridedCopy,
  SmallCopies,
  PageFaults,
  SyncStall,
  HostBound,
  Straggler,
  ExposedCommunication,
};
constexpr auto enumNames(FindingKind /*tag*/) {
  return makeNames("pageable_copy", "default_stream", "implicit_sync", "early_sync",
                   "single_stream", "launch_blocking", "launch_bound", "launch_queue_full",
                   "false_dependency", "copy_engine", "gpu_full", "callback_stall", "lazy_loading",
                   "strided_copy", "small_copies", "page_faults", "sync_stall", "host_bound",
                   "straggler", "exposed_communication");
}

/// One place where a finding shows: an operation, a call or both, and the time in which it shows.
struct Case {
  OpId op;
  /// Set where the host is at fault.
  CallId call;
  TimeRange time;
  /// What `op` was waiting for, where the finding is about that.
  OpId blocker;

  static auto fields(auto& row) {
    return std::tie(row.op, row.call, row.time.start, row.time.end, row.blocker);
  }
};

/// The part of a trace that a finding is about.
enum class Phase : std::uint8_t {
  Steady,
  StartUp,  ///< All that comes before or after the steady state.
  Whole,    ///< There is no loop.
};
constexpr auto enumNames(Phase /*tag*/) {
  return makeNames("steady", "start_up", "whole");
}

/// The cases of a finding that one line of the user's code is to blame for.
struct Site {
  /// Of the stacks that reach the line, the one with the most time. `siteFrameOf` gives the line.
  FrameId stack;
  std::size_t count = 0;
  Nanos cost = 0;  ///< Its share of the finding's.
};

/// What is known of a straggler. Times are for one iteration.
struct Straggling {
  /// The latest and any that are a fifth as late. If none is at fault, all that were ever late.
  std::vector<Rank> ranks;
  Nanos late = 0;
  std::size_t lateIterations = 0;
  std::size_t iterations = 0;
  /// How much longer than a typical rank's its kernels ran. The rest of `late` is its host's.
  Nanos moreCompute = 0;
  Nanos usualCompute = 0;
  /// The kernel that accounts for most of that, or the range that its host was in.
  StringId doing;
  bool isOfHost = false;
};

/// All cases in one phase of a trace of one thing that costs time, or can.
struct Finding {
  FindingKind kind = FindingKind::PageableCopy;
  Phase phase = Phase::Whole;
  /// The time that a fix could save in that phase, by estimate.
  Nanos cost = 0;
  /// What the cost is measured against: the time of the steady state, or else the wall time.
  Nanos outOf = 0;
  /// The rank at fault, if one is.
  Rank rank;
  Straggling straggling;
  /// The costliest first. Empty if the trace has no stacks for it.
  std::vector<Site> sites;
  /// Whether the sites come from samples of the host, and not from the stacks of calls.
  bool hasSampledSites = false;
  PackedList<Case> cases;
  /// The times of the cases, added up.
  Nanos total = 0;
  /// The host's work that the fix leaves to other threads.
  Nanos movedWork = 0;
  /// The longest case.
  Case worst;
  /// Every operation and every call that it is about, each once and in order.
  std::vector<OpId> ops;
  std::vector<CallId> calls;

  /// Whether its cases are stretches of the host's own code, each of which leads up to a call.
  [[nodiscard]] bool isOfHostCode() const {
    return kind == FindingKind::HostBound || straggling.isOfHost;
  }

  [[nodiscard]] bool isBetweenRanks() const {
    return kind == FindingKind::Straggler || kind == FindingKind::ExposedCommunication;
  }

  /// Whether it is worth a fix: it could save a twentieth of the time, and is not of start-up.
  [[nodiscard]] bool matters() const {
    return phase != Phase::StartUp && cost > 0 && 20 * cost >= outOf;
  }
};

/// A few words for a list: "Pageable memory".
std::string_view titleOf(FindingKind kind);
/// What happened, in sentences. O(n).
std::string messageOf(const Finding& finding, const Trace& trace);
/// Null if there is none.
const Finding* findingOf(const std::vector<Finding>& findings, FindingKind kind);

}  // namespace streamscope
