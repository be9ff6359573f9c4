#pragma once

#include <cstdint>

#include "core/1_base/enum_names.h"
#include "core/3_trace/source.h"

namespace streamscope::accuracy {

enum class Family : std::uint8_t {
  Contention,  ///< Kernels that contend for SMs.
  Pipeline,    ///< Pinned copies and kernels, in chunks.
  Ordering,    ///< Events, callbacks, default streams, threads and flags.
  Queues,      ///< More streams than hardware queues, and launch-bound work.
  Memory,      ///< Pageable, 2D and managed memory.
  Placement,   ///< Green contexts, clusters, cooperative launches and priorities in graphs.
  Inference,   ///< Dependent launches, values, batches, updates, polling and cached blocks.
};
constexpr auto enumNames(Family /*tag*/) {
  return makeNames("contention", "pipeline", "ordering", "queues", "memory", "placement",
                   "inference");
}

/// Seeds take the families in turn.
constexpr Family familyOf(std::uint64_t seed) {
  return static_cast<Family>(seed % kEnumNames<Family>.size());
}

/// Named "FAMILY-SEED". It runs on one GPU for some milliseconds; it may race, but never hangs.
ScenarioSource randomScenario(std::uint64_t seed);

/// Named "mixture-SEED". What the families keep apart meets here: full GPUs, shared queues, events,
/// callbacks, copies, graphs, cold kernels, and the steps of the last two families.
ScenarioSource randomMixture(std::uint64_t seed);

}  // namespace streamscope::accuracy
