#include "core/analysis/mark_times.h"

#include <algorithm>

#include "core/semantics/stream_order.h"

namespace streamscope {
namespace {

/// Goes through the operations and marks in the order of issue, and works out when each one's
/// stream reached it.
class Replay {
 public:
  explicit Replay(const Trace& trace) : marks(trace.marks.size()), trace_(trace) {
    for (const StreamId id : trace.streams.ids()) {
      const Stream stream = trace.streams[id];
      order_.addStream(stream.kind, std::uint64_t{stream.device.value()} << 32U | stream.context);
    }
  }

  /// `onOp(id, reached)` is called for the operations issued up to the last mark, or for all.
  void run(bool allOps, const auto& onOp) {
    for (const MarkId id : trace_.marks.ids()) {
      const Mark mark = trace_.marks[id];
      issueOpsUpTo(mark.call, onOp);
      const Nanos called = trace_.calls[mark.call].start;
      const Nanos reached = mark.stream ? std::max(called, issue(mark.stream)) : called;
      const Nanos released = mark.record ? marks[mark.record.value()].end : reached;
      marks[id.value()] = {reached, std::max(reached, released)};
      if (mark.stream) {
        ends_.back() = marks[id.value()].end;
      }
    }
    if (allOps) {
      issueOpsUpTo(CallId(), onOp);
    }
  }

  std::vector<TimeRange> marks;

 private:
  /// Adds an item, and returns when all that it must follow had ended.
  Nanos issue(StreamId stream) {
    Nanos reached = 0;
    for (const auto& before : order_.issue(stream.value(), ends_.size())) {
      reached = std::max(reached, ends_[before.item]);
    }
    ends_.push_back(reached);
    return reached;
  }

  /// The nodes of one launch of a graph are one item, which ends with the last of them.
  void issueOpsUpTo(CallId call, const auto& onOp) {
    for (Nanos reached = 0; nextOp_ < trace_.ops.size(); ++nextOp_) {
      const Op op = trace_.ops[OpId(nextOp_)];
      if (op.call && op.call > call) {
        break;
      }
      if (op.graphNode == 0 || !op.call || op.call != lastCall_) {
        reached = issue(op.stream);
      }
      lastCall_ = op.call;
      ends_.back() = std::max(ends_.back(), op.end);
      onOp(OpId(nextOp_), reached);
    }
  }

  const Trace& trace_;
  StreamOrder order_;
  std::vector<Nanos> ends_;  ///< By item.
  std::size_t nextOp_ = 0;
  CallId lastCall_;
};

}  // namespace

std::vector<TimeRange> markTimes(const Trace& trace) {
  Replay replay(trace);
  replay.run(false, [](OpId /*op*/, Nanos /*reached*/) {});
  return std::move(replay.marks);
}

std::vector<Nanos> turnTimes(const Trace& trace) {
  std::vector<Nanos> times(trace.ops.size());
  Replay(trace).run(true, [&](OpId op, Nanos reached) { times[op.value()] = reached; });
  return times;
}

}  // namespace streamscope
