#pragma once

#include <string_view>

#include "core/1_base/text.h"
#include "core/3_trace/rows.h"

namespace streamscope {

/// Profilers number CUPTI's kinds of overhead each in their own way, but all use its words.
inline OverheadKind overheadKindNamed(std::string_view name) {
  if (containsIgnoringCase(name, "loading")) {
    return OverheadKind::ModuleLoad;
  }
  if (containsIgnoringCase(name, "buffer full")) {
    return OverheadKind::LaunchQueueFull;
  }
  return containsIgnoringCase(name, "compiler") ? OverheadKind::Compiler : OverheadKind::Tracer;
}

}  // namespace streamscope
