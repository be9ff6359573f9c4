#include "core/4_ingest/assembly/infer_links.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include <fmt/core.h>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

/// Of the calls or the operations near a place, so that a crowd costs no more than a few.
constexpr std::ptrdiff_t kMostLookedAt = 64;

class Inference {
 public:
  explicit Inference(Trace& trace) : trace_(trace) {
    for (const Mark mark : trace.marks) {
      add(mark);
    }
    CalledFunctions functions(trace);
    for (const CallId id : trace.calls.ids()) {
      const CudaFunction function = functions[id];
      if (function.issues == Issues::EventRecord) {
        records_.push_back(id);
      } else if (function.issues == Issues::EventWait && isUnbound(id)) {
        waits_.push_back(id);
      } else if (function.waitsFor == WaitsFor::Event && isUnbound(id)) {
        eventSyncs_.push_back(id);
      } else if (function.waitsFor == WaitsFor::Stream && !trace.calls[id].stream) {
        streamSyncs_.push_back(id);
      } else if (function.issues == Issues::ValueWait && !trace.calls[id].stream) {
        valueWaits_.push_back(id);
      }
    }
  }

  LinkCounts run() {
    counts_.missing = waits_.size() + eventSyncs_.size() + streamSyncs_.size() + valueWaits_.size();
    if (counts_.missing == 0) {
      return counts_;
    }
    indexOps();
    bindWaits();
    for (const CallId sync : eventSyncs_) {
      const Call call = trace_.calls[sync];
      if (const auto source = sourceOf({call.start, call.end}, kResume, sync, {})) {
        bind(sync, {}, *source);
        trace_.calls.set<&Call::basis>(sync, Basis::Inferred);
      }
    }
    std::ranges::for_each(streamSyncs_, [this](CallId sync) { findStreamOf(sync); });
    rewriteMarks();
    return counts_;
  }

 private:
  struct Source {
    CallId record;  ///< Or, if the trace has no call of any record, the one that this follows.
    StreamId stream;
  };

  using MarksOfCalls = std::map<CallId, MarkId>;

  /// Marks keep their numbers until `rewriteMarks`.
  MarkId add(const Mark& mark) {
    const MarkId id(marks_.size());
    (mark.kind == MarkKind::Record ? recordsOf_ : waitsOf_).try_emplace(mark.call, id);
    marks_.push_back(mark);
    return id;
  }

  [[nodiscard]] bool isUnbound(CallId call) const {
    const auto own = waitsOf_.find(call);
    return own == waitsOf_.end() || marks_[own->second.value()].basis == Basis::Missing;
  }

  [[nodiscard]] bool canBeIn(const MarksOfCalls& marks, CallId call, StreamId stream) const {
    const auto own = marks.find(call);
    return own == marks.end() || marks_[own->second.value()].stream == stream;
  }

  void indexOps() {
    nextCalls_.resize(trace_.ops.size());
    std::vector<CallId> next(trace_.streams.size());
    for (std::size_t i = trace_.ops.size(); i-- > 0;) {
      if (const Op op = trace_.ops[OpId(i)]; op.migration == Migration::None) {
        // What has no call was issued before the trace began.
        nextCalls_[i] = std::exchange(next[op.stream.value()], op.call ? op.call : CallId(0));
        ends_.emplace_back(op.end, OpId(i));
      }
    }
    std::ranges::stable_sort(ends_);
  }

  /// What ended within `held`, and no more than `within` before its end; the latest first.
  [[nodiscard]] std::vector<OpId> endedJustBefore(TimeRange held, Nanos within) const {
    std::vector<OpId> ops;
    auto each = std::ranges::upper_bound(ends_, held.end + kClockSkew, {}, &End::first);
    while (each != ends_.begin() && std::ssize(ops) < kMostLookedAt &&
           (--each)->first > std::max(held.start, held.end - within)) {
      ops.push_back(each->second);
    }
    return ops;
  }

  /// A record, made before `wait`, that can have followed what ended as the hold did.
  [[nodiscard]] std::optional<Source> sourceOf(TimeRange held, Nanos within, CallId wait,
                                               StreamId waiting) const {
    for (const OpId id : endedJustBefore(held, within)) {
      const Op op = trace_.ops[id];
      if (records_.empty() && op.stream != waiting && op.call < wait &&
          canBeIn(recordsOf_, op.call, op.stream)) {
        return Source{op.call, op.stream};
      }
      auto record = std::ranges::lower_bound(records_, std::min(wait, nextCalls_[id.value()]));
      for (int seen = 0; op.stream != waiting && seen < kMostLookedAt &&
                         record != records_.begin() && (*--record > op.call || !op.call);
           ++seen) {
        if (canBeIn(recordsOf_, *record, op.stream)) {
          return Source{*record, op.stream};
        }
      }
    }
    return std::nullopt;
  }

  void bindWaits() {
    std::vector<Op> previous(trace_.streams.size());
    for (const Op op : trace_.ops) {
      const Op before = std::exchange(previous[op.stream.value()], op);
      if (!op.call) {
        continue;
      }
      const TimeRange held{std::max(before.end, std::min(trace_.calls[op.call].end, op.start)),
                           op.start};
      if (held.duration() > kRuleLead && !bindWaitBefore(op, before.call, held) &&
          held.duration() > kHandOver) {
        placeValueWaitBefore(op, before.call);
      }
    }
  }

  /// Among the waits since the stream's last operation was issued.
  bool bindWaitBefore(const Op& op, CallId since, TimeRange held) {
    auto wait = std::ranges::lower_bound(waits_, op.call);
    for (int seen = 0;
         seen < kMostLookedAt && wait != waits_.begin() && (*--wait > since || !since); ++seen) {
      if (isUnbound(*wait) && canBeIn(waitsOf_, *wait, op.stream)) {
        const auto source = sourceOf(held, kHandOver, *wait, op.stream);
        if (source) {
          bind(*wait, op.stream, *source);
        }
        return source.has_value();
      }
    }
    return false;
  }

  /// A wait for a value is taken to be in the first stream that is held up after it.
  void placeValueWaitBefore(const Op& op, CallId since) {
    const auto next = std::ranges::lower_bound(valueWaits_, op.call);
    if (const CallId wait = next == valueWaits_.begin() ? CallId() : *std::prev(next);
        wait && (wait > since || !since) && !trace_.calls[wait].stream) {
      trace_.calls.set<&Call::stream>(wait, op.stream);
      trace_.calls.set<&Call::basis>(wait, Basis::Inferred);
      ++counts_.inferred;
    }
  }

  /// With no stream, it is the host that waits.
  void bind(CallId wait, StreamId stream, Source source) {
    const MarkId waiting =
        waitsOf_.contains(wait)
            ? waitsOf_[wait]
            : add({stream ? MarkKind::Wait : MarkKind::HostWait, {}, stream, wait});
    if (!recordsOf_.contains(source.record)) {
      const StringId known = marks_[waiting.value()].event;
      add({MarkKind::Record,
           known ? known : trace_.strings.intern(fmt::format("inferred {}", counts_.inferred + 1)),
           source.stream,
           source.record,
           {},
           Basis::Inferred});
    }
    Mark& mark = marks_[waiting.value()];
    mark.record = recordsOf_[source.record];
    mark.event = marks_[mark.record.value()].event;
    mark.basis = Basis::Inferred;
    ++counts_.inferred;
  }

  /// The stream that ran dry as the sync ended. If none did, the sync held nothing up.
  void findStreamOf(CallId sync) {
    const Call call = trace_.calls[sync];
    trace_.calls.set<&Call::basis>(sync, Basis::Missing);
    for (const OpId id : endedJustBefore({call.start, call.end}, call.end - call.start)) {
      if (const Op op = trace_.ops[id];
          (op.call < sync || !op.call) && nextCalls_[id.value()] > sync) {
        trace_.calls.set<&Call::stream>(sync, op.stream);
        trace_.calls.set<&Call::basis>(sync, Basis::Inferred);
        ++counts_.inferred;
        return;
      }
    }
  }

  void rewriteMarks() {
    std::vector<std::uint32_t> order(marks_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [this](std::uint32_t old) { return marks_[old].call; });
    std::vector<MarkId> newIds(marks_.size());
    trace_.marks = {};
    for (const std::uint32_t old : order) {
      Mark mark = marks_[old];
      mark.record = mark.record ? newIds[mark.record.value()] : MarkId();
      newIds[old] = trace_.marks.add(mark);
    }
  }

  using End = std::pair<Nanos, OpId>;

  Trace& trace_;
  std::vector<Mark> marks_;
  MarksOfCalls recordsOf_;
  MarksOfCalls waitsOf_;
  std::vector<CallId> records_;
  std::vector<CallId> waits_;
  std::vector<CallId> eventSyncs_;
  std::vector<CallId> streamSyncs_;
  std::vector<CallId> valueWaits_;
  std::vector<End> ends_;
  std::vector<CallId> nextCalls_;  ///< By operation: the call of the next in its stream.
  LinkCounts counts_;
};

}  // namespace

LinkCounts inferLinks(Trace& trace) {
  return Inference(trace).run();
}

}  // namespace streamscope
