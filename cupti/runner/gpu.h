#pragma once

#include "core/scenario/program.h"
#include "core/trace/trace.h"

namespace streamscope {

/// Sets the environment variables through which CUDA takes `settings`. It reads them once, so this
/// must come before the process's first CUDA call.
void applySettings(const program::Settings& settings);

/// A trace with nothing in it but the first GPU and the versions of CUDA. Makes no context.
/// Throws an `Error` of `Fault::NoGpu` that says what is missing.
Trace describeGpu();

}  // namespace streamscope
