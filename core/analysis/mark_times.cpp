#include "core/analysis/mark_times.h"

#include <algorithm>

#include "core/semantics/stream_order.h"

namespace streamscope {

std::vector<TimeRange> markTimes(const Trace& trace) {
  StreamOrder order;
  for (const StreamId id : trace.streams.ids()) {
    const Stream stream = trace.streams[id];
    order.addStream(stream.kind, std::uint64_t{stream.device.value()} << 32U | stream.context);
  }

  // Items are numbered with the operations first, and then the marks.
  const std::size_t opCount = trace.ops.size();
  std::vector<TimeRange> times(trace.marks.size());
  const auto endOf = [&](std::size_t item) {
    return item < opCount ? trace.ops[OpId(item)].end : times[item - opCount].end;
  };

  std::size_t nextOp = 0;
  for (const MarkId id : trace.marks.ids()) {
    const Mark mark = trace.marks[id];
    for (; nextOp < opCount; ++nextOp) {
      const Op op = trace.ops[OpId(nextOp)];
      if (op.call && op.call > mark.call) {
        break;
      }
      order.issue(op.stream.value(), nextOp);
    }

    Nanos reached = trace.calls[mark.call].start;
    if (mark.stream) {
      for (const auto& before : order.issue(mark.stream.value(), opCount + id.value())) {
        reached = std::max(reached, endOf(before.item));
      }
    }
    const Nanos released = mark.record ? times[mark.record.value()].end : reached;
    times[id.value()] = {reached, std::max(reached, released)};
  }
  return times;
}

}  // namespace streamscope
