#pragma once

#include "core/1_base/index.h"

namespace streamscope {

struct Step;

/// Names a step through every edit of its scenario. Parsing numbers the steps from 0 in the order
/// in which they are written, and a trace refers to the steps of its own scenario by those numbers.
using StepId = Index<Step>;

namespace program {
struct Call;
}  // namespace program

/// A call's place among those that a scenario expands to.
using CallPosition = Index<program::Call>;

}  // namespace streamscope
