#pragma once

#include "core/4_scenario/codegen/statements.h"

// What an exported program does outside its timed part, as the runner would.
namespace streamscope::codegen {

Code captureGraphs(const Program& program, Statements& statements);

/// Makes the streams, events, flags, buffers and graphs. Call it once every launch is written.
Code setUp(const Program& program, const Identifiers& names, const Statements& statements,
           const KernelFunctions& kernels);

/// Undoes what the warm-up did, so that the timed run starts as that one did.
Code reset(const Program& program, const Identifiers& names, const Statements& statements);

}  // namespace streamscope::codegen
