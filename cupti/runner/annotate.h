#pragma once

#include "core/4_ingest/assembly/assemble.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Adds to `annotations` the program's streams, and the step and names behind each tag, which is a
/// call's position in the program. The result refers to `program`.
Annotations annotate(Annotations annotations, const Program& program);

/// A step that polls, or that builds a graph, makes many calls. This leaves one for each such step.
void foldCallsOfSteps(activity::Records& records, const Program& program);

}  // namespace streamscope
