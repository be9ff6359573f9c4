#pragma once

#include <cstdint>

#include <cupti_result.h>

namespace streamscope::recorder {

/// The driver's functions for which CUPTI calls back. The runtime's go through those too.
enum class HookGroup : std::uint8_t {
  None,
  /// For what must be seen even while nothing is recorded, such as the making of a graph.
  Always,
  /// For what CUPTI's records lack: all else that hook.h lists, and calls that have not returned.
  ForRecords,
  /// For the stacks of launches, each of which a callback makes slower.
  ForStacks,
};

/// Subscribes to CUPTI's callbacks, and switches on those that are always needed.
CUptiResult hookCalls();

/// Costs nothing if the group is that way already. Any thread can call it.
void switchHooks(HookGroup group, bool on);

}  // namespace streamscope::recorder
