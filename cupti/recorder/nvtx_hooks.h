#pragma once

namespace streamscope::recorder {

/// Takes the ranges and marks of one copy of NVTX; each library of a program has its own. CUPTI can
/// do this too, but only once CUDA has started, and a program's outermost ranges begin before that.
/// Returns whether it could.
bool hookNvtx(const void* (*getExportTable)(unsigned id));

struct NvtxExtension;

/// Takes the ranges that end with a payload, as those of NCCL do that make a communicator.
void hookNvtxExtension(NvtxExtension& extension);

}  // namespace streamscope::recorder
