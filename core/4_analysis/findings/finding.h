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
};
constexpr auto enumNames(FindingKind /*tag*/) {
  return makeNames("pageable_copy", "default_stream", "implicit_sync", "early_sync",
                   "single_stream", "launch_blocking", "launch_bound", "launch_queue_full",
                   "false_dependency", "copy_engine", "gpu_full", "callback_stall", "lazy_loading",
                   "strided_copy", "small_copies", "page_faults");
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

/// All cases in a trace of one thing that costs time, or can.
struct Finding {
  FindingKind kind = FindingKind::PageableCopy;
  /// The wall time that a fix could save, by estimate.
  Nanos cost = 0;
  PackedList<Case> cases;
  /// The times of the cases, added up.
  Nanos total = 0;
  /// The longest case.
  Case worst;
  /// Every operation and every call that it is about, each once and in order.
  std::vector<OpId> ops;
  std::vector<CallId> calls;

  /// Whether it is worth a fix: it could save a twentieth of the wall time.
  [[nodiscard]] bool matters(Nanos wall) const { return cost > 0 && 20 * cost >= wall; }
};

/// At most one of each kind, with the largest saving first. O(n) for each.
std::vector<Finding> findFindings(const Trace& trace, const Dependencies& graph, const Waits& waits,
                                  const CriticalPath& path);

/// A few words for a list: "Pageable memory".
std::string_view titleOf(FindingKind kind);
/// What happened, in sentences. O(n).
std::string messageOf(const Finding& finding, const Trace& trace);
/// What to change, in sentences.
std::string_view adviceFor(FindingKind kind);

/// Null if there is none.
const Finding* findingOf(const std::vector<Finding>& findings, FindingKind kind);

}  // namespace streamscope
