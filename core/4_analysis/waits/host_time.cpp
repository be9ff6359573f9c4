#include "core/4_analysis/waits/host_time.h"

#include <algorithm>

#include "core/1_base/percentile.h"

namespace streamscope {

HostTime::HostTime(const Trace& trace, const Dependencies& graph)
    : trace_(trace), graph_(graph), managesMemory_(trace.strings.size()) {
  std::vector<bool> isKnown(trace.strings.size());
  for (const CallId id : trace.calls.ids()) {
    if (const StringId name = trace.calls[id].name; name && !isKnown[name.value()]) {
      const CudaFunction function = functionOf(trace, id);
      isKnown[name.value()] = true;
      managesMemory_[name.value()] =
          function.tells == Tells::Allocates || function.waitsFor == WaitsFor::DeviceImplicitly;
    }
  }
  constexpr std::size_t kSamples = 10'007;
  std::vector<Nanos> gaps{0};
  for (std::size_t i = 1; i < trace.ops.size(); i += 1 + trace.ops.size() / kSamples) {
    const CallId call = trace.ops[OpId(i)].call;
    const CallId before = trace.ops[OpId(i - 1)].call;
    if (call && before < call) {
      gaps.push_back(trace.calls[call].start - trace.calls[before].end);
    }
  }
  longestDispatch_ =
      std::clamp(20 * median(std::move(gaps)), 100 * kMicrosecond, 400 * kMicrosecond);
}

bool HostTime::managesMemory(CallId id) const {
  const StringId name = trace_.calls[id].name;
  return name && managesMemory_[name.value()];
}

bool HostTime::isMinor(CallId id) const {
  const CallKind kind = trace_.calls[id].kind;
  return (kind == CallKind::HostWork || kind == CallKind::Other) && !graph_.canBlock(id) &&
         !managesMemory(id);
}

HostTime::LeadIn HostTime::before(CallId id) const {
  const Call call = trace_.calls[id];
  const CallId previous = graph_.callBefore(id);
  const TimeRange time{previous ? std::min(trace_.calls[previous].end, call.start) : call.start,
                       isMinor(id) ? call.end : call.start};
  const Nanos most = std::max<Nanos>(time.duration() - longestDispatch_ / 10, 0);
  return {time, std::clamp<Nanos>(2 * (time.duration() - longestDispatch_), 0, most)};
}

}  // namespace streamscope
