#pragma once

#include "core/scenario/symbols.h"

namespace streamscope {

/// The call that a step makes with the names now in scope. `step` must not be a loop.
program::Call resolveStep(const Step& step, const FieldReader& fields, Symbols& symbols);

}  // namespace streamscope
