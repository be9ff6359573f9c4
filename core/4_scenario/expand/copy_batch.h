#pragma once

#include "core/4_scenario/expand/field_reader.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Adds the copy that `call` makes to a batch that is issued to `stream`. Throws a `ScenarioError`
/// at `fields`, the call's step, unless CUDA would join it with the others into one operation.
void addToBatch(program::Batch& batch, Index<program::Stream> stream, const program::Call& call,
                const FieldReader& fields, const Program& program);

}  // namespace streamscope
