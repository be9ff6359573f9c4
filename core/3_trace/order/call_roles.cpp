#include "core/3_trace/order/call_roles.h"

#include "core/1_base/text.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {

CallRole roleOf(std::string_view callName) {
  const auto has = [&](std::string_view part) { return contains(callName, part); };
  if (!callName.starts_with("cu") && !callName.starts_with("hip")) {
    return CallRole::NotCuda;
  }
  if (has("Node")) {  // It builds or changes a graph.
    return CallRole::Other;
  }
  if (callName.ends_with("GraphLaunch")) {
    return CallRole::GraphLaunch;
  }
  if (has("StreamWaitValue")) {
    return CallRole::ValueWait;
  }
  if (has("Prefetch")) {
    return CallRole::Prefetch;
  }
  if (has("HostFunc") || has("AddCallback")) {
    return CallRole::Callback;
  }
  if (has("Async") || has("Launch")) {
    return CallRole::InStream;
  }
  if (has("Memcpy") || has("Memset")) {
    return CallRole::PlainCopy;
  }
  if (has("Free") || has("HostUnregister")) {
    return CallRole::Release;
  }
  for (const auto& [part, role] : {std::pair("EventRecord", CallRole::EventRecord),
                                   {"CtxRecordEvent", CallRole::EventRecord},
                                   {"StreamWaitEvent", CallRole::StreamWait},
                                   {"CtxWaitEvent", CallRole::StreamWait},
                                   {"EventSynchronize", CallRole::EventSync},
                                   {"StreamSynchronize", CallRole::StreamSync},
                                   {"Synchronize", CallRole::DeviceSync}}) {
    if (has(part)) {
      return role;
    }
  }
  return CallRole::Other;
}

bool launchesBlock(const Trace& trace) {
  // A short kernel can end inside its call by chance, but not many, and not a long one.
  constexpr std::size_t kBeyondChance = 8;
  std::size_t kernels = 0;
  std::size_t inside = 0;
  bool longOneInside = false;
  bool graphsMayBlock = false;  // By themselves, for pageable memory.
  for (const OpId id : trace.ops.ids()) {
    graphsMayBlock =
        graphsMayBlock || (trace.ops[id].graphNode != 0 && isPageableTransfer(trace.ops[id]));
  }
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    if (op.kind != OpKind::Kernel || !op.call || (graphsMayBlock && op.graphNode != 0)) {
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
