#pragma once

#include "core/codegen/statements.h"

// What an exported program does outside its timed part, as the runner would.
namespace streamscope::codegen {

/// Makes the streams, events, flags, buffers and graphs. Call it after `statements.run()`.
Code setUp(const Program& program, const Identifiers& names, Statements& statements,
           const KernelFunctions& kernels);

/// Undoes what the warm-up did, so that the timed run starts as that one did.
Code reset(const Program& program, const Identifiers& names, Statements& statements);

}  // namespace streamscope::codegen
