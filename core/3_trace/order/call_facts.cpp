#include "core/3_trace/order/call_facts.h"

#include "core/3_trace/order/tolerances.h"

namespace streamscope {

bool launchesBlock(const Trace& trace) {
  // A short kernel can end inside its call by chance, but not many, and not a long one.
  constexpr std::size_t kBeyondChance = 8;
  std::size_t kernels = 0;
  std::size_t inside = 0;
  bool longOneInside = false;
  // The launch of a graph can block by itself, for pageable memory.
  const OpId pageableNode = trace.ops.firstWhere(
      [](const Op& op) { return op.graphNode != 0 && isPageableTransfer(op); });
  for (const Op op : trace.ops) {
    if (op.kind != OpKind::Kernel || !op.call || (pageableNode && op.graphNode != 0)) {
      continue;
    }
    const Nanos outlasts = op.end - trace.calls[op.call].end;
    if (outlasts > kHandOver) {
      return false;
    }
    ++kernels;
    inside += outlasts <= 0 ? 1 : 0;
    longOneInside = longOneInside || (outlasts <= kClockSkew && op.end - op.start > kHandOver);
  }
  return longOneInside || (inside >= kBeyondChance && 10 * inside >= 9 * kernels);
}

}  // namespace streamscope
