#pragma once

#include <set>
#include <string>

#include "core/3_trace/records/records.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// Copies the frames that calls and samples use from a process's records to its trace. On the way
/// it finds their authors, and takes home and build folders out of their file names.
class FrameCopier {
 public:
  /// The trace must have its operations, and its checked kernels.
  FrameCopier(const activity::Records& records, Trace& trace);

  /// None for a frame that the records lack.
  FrameId copy(FrameId stack);

 private:
  FrameId add(StackFrame frame, FrameId caller);

  const activity::Records& records_;
  Trace& trace_;
  std::vector<FrameId> ids_;
  std::set<std::string, std::less<>> kernels_;  ///< By their short names.
};

/// Sorts samples by thread and time, cuts off any overlap, and joins neighbours that have one
/// stack.
std::vector<activity::Sample> joinedSamples(std::vector<activity::Sample> samples);

/// Gives stacks to the calls of one process that have none of their own. Those of PyTorch's
/// backward pass get that of the call of `backward`. A launch gets the stack of the launches around
/// it, if those are of the same kernel and all agree.
void completeStacks(Trace& trace);

}  // namespace streamscope
