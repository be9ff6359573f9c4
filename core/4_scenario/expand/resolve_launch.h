#pragma once

#include "core/4_scenario/expand/field_reader.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Sets how a kernel is placed, and how it overlaps with its neighbours in its stream. All else of
/// `kernel` must be set.
void resolveLaunch(const FieldReader& fields, program::Kernel& kernel);

}  // namespace streamscope
