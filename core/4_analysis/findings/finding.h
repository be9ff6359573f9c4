#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/3_trace/trace.h"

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

/// All cases in a trace of one thing that costs time, or can.
struct Finding {
  FindingKind kind = FindingKind::PageableCopy;
  Nanos cost = 0;  ///< The wall time that a fix could save, by estimate.
  std::string message;
  std::string advice;
  std::vector<OpId> ops;      ///< In order.
  std::vector<CallId> calls;  ///< Those to blame, where it is the host's.
  TimeRange place;            ///< Of its worst case.
  OpId worstOp;               ///< That case's operation,
  CallId worstCall;           ///< or else its call.

  /// Whether it is worth a fix: it could save a twentieth of the wall time.
  [[nodiscard]] bool matters(Nanos wall) const { return cost > 0 && 20 * cost >= wall; }
};

/// A few words for a list: "Pageable memory".
std::string_view titleOf(FindingKind kind);

/// Null if there is none.
const Finding* findingOf(const std::vector<Finding>& findings, FindingKind kind);

}  // namespace streamscope
