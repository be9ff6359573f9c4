#pragma once

#include "core/2_rules/host_blocking.h"
#include "core/3_trace/functions_by_name.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// The function that each call of a trace called.
class CalledFunctions {
 public:
  explicit CalledFunctions(const Trace& trace) : calls_(trace.calls), byName_(trace.strings) {}

  CudaFunction operator[](CallId call) { return byName_[calls_[call].name]; }

 private:
  const Table<Call>& calls_;
  FunctionsByName byName_;
};

/// For a single call. `CalledFunctions` is faster for many.
inline CudaFunction functionOf(const Trace& trace, CallId call) {
  return call ? describeFunction(trace.strings[trace.calls[call].name]) : CudaFunction();
}

constexpr bool isPageableTransfer(const Op& op) {
  return isPageableTransfer(op.direction, op.from, op.to);
}

/// Whether the launches waited for their kernels, as under CUDA_LAUNCH_BLOCKING. No record says so,
/// but nearly every kernel then ends before its call does. O(n).
bool launchesBlock(const Trace& trace);

}  // namespace streamscope
