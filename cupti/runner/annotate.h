#pragma once

#include "core/4_ingest/assembly/assemble.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Adds to `annotations` the program's streams, and the step and names behind each tag, which is a
/// call's position in the program. The result refers to `program`.
Annotations annotate(Annotations annotations, const Program& program);

}  // namespace streamscope
