#pragma once

#include "core/2_rules/stripes.h"
#include "core/4_scenario/program/program.h"

namespace streamscope::check {

/// Whether two regions of one buffer share a byte. O(log pitch), however many rows they have.
inline bool shareAByte(const program::Region& a, const program::Region& b) {
  return streamscope::shareAByte({a.offset, a.width, a.rows, a.pitch},
                                 {b.offset, b.width, b.rows, b.pitch});
}

}  // namespace streamscope::check
