#pragma once

#include <optional>
#include <vector>

#include "core/4_analysis/analysis.h"
#include "core/4_scenario/profile/profile.h"
#include "core/6_experiment/replica/green_contexts.h"

namespace streamscope::replica {

/// A kernel of at most one wave, which takes the time and the room that an operation took.
struct StandIn {
  Nanos duration = 0;  ///< Of each block.
  std::uint32_t blocks = 1;
  std::uint32_t threads = 1;
  std::uint32_t sharedMemory = 0;
  std::uint32_t cluster = 1;
  bool isCooperative = false;
  /// Of a dependent launch. A trace cannot tell how much of the overlap was work, so all of it is:
  /// an edit that parts the two kernels then never looks better than it is.
  std::optional<Nanos> prologue;
  std::optional<Nanos> trigger;  ///< If the next kernel is a dependent launch.
};

/// One for each operation. A measured time already holds what other kernels cost it, so none may
/// cost it that again: kernels that ran side by side get grids that fit side by side, and one that
/// started as another drained is shortened to what came after that. O(n log n).
std::vector<StandIn> standInsFor(const AnalysedTrace& run, const Profile& machine,
                                 const std::vector<Partition>& partitions);

/// Its speed depends on where its pages were, which a scenario cannot be told.
constexpr bool touchesManaged(const Op& op) {
  return op.from == Memory::Managed || op.to == Memory::Managed;
}

/// Whether it stays a copy or a memset. Any other is only time in its stream.
constexpr bool isRepeatable(const Op& op) {
  const bool isPlainCopy =
      op.direction >= CopyDirection::HostToDevice && op.direction <= CopyDirection::DeviceToDevice;
  return op.bytes > 0 && (op.kind == OpKind::Memset || isPlainCopy) && !touchesManaged(op) &&
         op.migration == Migration::None;
}

/// What held a stream, though the stream has no operation to show for it.
struct UnseenWork {
  enum class Kind : std::uint8_t { Callback, Prefetch, ValueWait, Room, Unknown };

  Kind kind = Kind::Unknown;
  Nanos duration = 0;
};

/// Whether it is both the first to be issued and the first to start. What held it, such as work
/// from before a range, then needs no step: it is issued that much later.
bool opensTrace(const Trace& trace, OpId id);

/// That which the gap before an operation implies.
std::optional<UnseenWork> unseenWorkBefore(const AnalysedTrace& run, OpId id);

}  // namespace streamscope::replica
