#pragma once

#include "core/3_trace/races/footprint.h"
#include "core/3_trace/rows.h"
#include "cupti/watcher/libraries.h"
#include "cupti/watcher/memory_map.h"

namespace streamscope::watcher {

/// The copies or the memset of one call, or of one node of a graph. Pageable memory is left out of
/// the footprint.
struct Transfer {
  void add(const Sanitizer_MemcpyData& copy, const MemoryMap& memory);
  void add(const Sanitizer_MemsetData& fill, const MemoryMap& memory);
  // The parameters of nodes.
  void add(const CUDA_MEMCPY3D& copy, const MemoryMap& memory);
  template <class Parameters>
    requires requires(Parameters fill) { fill.dst; }
  void add(const Parameters& fill, const MemoryMap& memory) {
    add(Sanitizer_MemsetData{.address = fill.dst,
                             .width = fill.width,
                             .height = fill.height,
                             .pitch = fill.pitch,
                             .elementSize = fill.elementSize},
        memory);
  }
  /// One copy of a batch.
  void add(races::Address from, races::Address to, Bytes bytes, const MemoryMap& memory);

  [[nodiscard]] std::string_view label() const;

  /// Of the source and the target of a 3D copy, which only the arguments of its call tell.
  std::pair<std::uint64_t, std::uint64_t> rowsInLayers;
  Op op;
  races::Footprint footprint;
};

/// Of stream memory operations, which wait for values and write them.
races::Footprint footprintOfValues(std::span<const CUstreamBatchMemOpParams> operations);

}  // namespace streamscope::watcher
