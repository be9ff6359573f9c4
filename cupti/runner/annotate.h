#pragma once

#include "core/activity/assemble.h"
#include "core/scenario/program.h"

namespace streamscope {

/// Adds to `annotations` the program's streams, and the step and names behind each tag, which is a
/// call's position in the program. The result refers to `program`.
Annotations annotate(Annotations annotations, const Program& program);

}  // namespace streamscope
