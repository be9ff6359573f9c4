#pragma once

#include "core/4_scenario/expand/symbols.h"

// Resolves the steps and fields that name regions of memory.
namespace streamscope {

/// Who touches a step's `reads` and `writes`.
enum class Toucher : std::uint8_t {
  Host,
  Device,
  Nobody,  ///< A kernel with a duration only declares them.
};

program::Region resolveTouched(const Node& region, std::string_view field, const Symbols& symbols,
                               Toucher toucher);
program::Accesses resolveAccesses(const FieldReader& fields, const Symbols& symbols,
                                  Toucher toucher);

program::Copy resolveCopy(const FieldReader& fields, Symbols& symbols);
program::Memset resolveMemset(const FieldReader& fields, Symbols& symbols);
program::HostWork resolveHostWork(const FieldReader& fields, const Symbols& symbols);
program::Prefetch resolvePrefetch(const FieldReader& fields, const Symbols& symbols);
program::Persist resolvePersist(const FieldReader& fields, const Symbols& symbols);

}  // namespace streamscope
