#pragma once

#include "core/4_scenario/program/program.h"

namespace streamscope::check {

/// Whether two regions of one buffer share a byte. O(log pitch), however many rows they have.
bool shareAByte(const program::Region& a, const program::Region& b);

}  // namespace streamscope::check
