#pragma once

#include <vector>

#include "core/4_scenario/codegen/listing.h"

namespace streamscope::codegen {

/// The statements one after another, with repeats made into `for` loops wherever each number stays
/// the same, grows evenly, or does so modulo something. What the code does is unchanged.
Code rolledUp(std::vector<Code> statements);

}  // namespace streamscope::codegen
