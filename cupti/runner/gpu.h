#pragma once

#include "core/3_trace/trace.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// Sets the environment variables through which CUDA takes `settings`. It reads them once, so this
/// must come before the process's first CUDA call.
void applySettings(const program::Settings& settings);

/// A trace with nothing in it but the first `devices` GPUs and the versions of CUDA. Makes no
/// context. Throws an `Error` of `Fault::NoGpu` or `Fault::UnsuitedGpu` that says what is missing.
Trace describeGpu(std::uint32_t devices = 1);

/// Throws an `Error` that says why, unless the GPUs, the driver and this build can run `program`.
void requireGpusSuit(const Program& program);

}  // namespace streamscope
