#include "core/activity/infer_links.h"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "core/analysis/call_roles.h"
#include "core/analysis/tolerances.h"

namespace streamscope {
namespace {

/// Of the calls or the operations near a place, so that a crowd costs no more than a few.
constexpr std::ptrdiff_t kMostLookedAt = 64;

class Inference {
 public:
  explicit Inference(Trace& trace) : trace_(trace) {
    for (const MarkId id : trace.marks.ids()) {
      const Mark mark = trace.marks[id];
      drafts_[mark.call] = {mark, mark.record ? trace.marks[mark.record].call : CallId()};
    }
    CallRoles roles(trace);
    for (const CallId id : trace.calls.ids()) {
      const CallRole role = roles[id];
      if (role == CallRole::EventRecord) {
        records_.push_back(id);
      } else if (role == CallRole::StreamWait && isUnbound(id)) {
        waits_.push_back(id);
      } else if (role == CallRole::EventSync && isUnbound(id)) {
        eventSyncs_.push_back(id);
      } else if (role == CallRole::StreamSync && !trace.calls[id].stream) {
        streamSyncs_.push_back(id);
      }
    }
  }

  LinkCounts run() {
    counts_.missing = waits_.size() + eventSyncs_.size() + streamSyncs_.size();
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
  struct Draft {
    Mark mark;
    CallId record;
  };
  struct Source {
    CallId record;
    StreamId stream;
  };

  [[nodiscard]] bool isUnbound(CallId call) const {
    const auto draft = drafts_.find(call);
    return draft == drafts_.end() || draft->second.mark.basis == Basis::Missing;
  }

  [[nodiscard]] bool canBeIn(CallId call, StreamId stream) const {
    const auto draft = drafts_.find(call);
    return draft == drafts_.end() || draft->second.mark.stream == stream;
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
      auto record = std::ranges::lower_bound(records_, std::min(wait, nextCalls_[id.value()]));
      for (int seen = 0; op.stream != waiting && seen < kMostLookedAt &&
                         record != records_.begin() && (*--record > op.call || !op.call);
           ++seen) {
        if (canBeIn(*record, op.stream)) {
          return Source{*record, op.stream};
        }
      }
    }
    return std::nullopt;
  }

  void bindWaits() {
    std::vector<Op> previous(trace_.streams.size());
    for (const OpId id : trace_.ops.ids()) {
      const Op op = trace_.ops[id];
      const Op before = std::exchange(previous[op.stream.value()], op);
      if (!op.call) {
        continue;
      }
      const TimeRange held{std::max(before.end, std::min(trace_.calls[op.call].end, op.start)),
                           op.start};
      if (held.duration() > kRuleLead) {
        bindWaitBefore(op, before.call, held);
      }
    }
  }

  /// Among the waits since the stream's last operation was issued.
  void bindWaitBefore(const Op& op, CallId since, TimeRange held) {
    auto wait = std::ranges::lower_bound(waits_, op.call);
    for (int seen = 0;
         seen < kMostLookedAt && wait != waits_.begin() && (*--wait > since || !since); ++seen) {
      if (isUnbound(*wait) && canBeIn(*wait, op.stream)) {
        if (const auto source = sourceOf(held, kHandOver, *wait, op.stream)) {
          bind(*wait, op.stream, *source);
        }
        return;
      }
    }
  }

  /// With no stream, it is the host that waits.
  void bind(CallId wait, StreamId stream, Source source) {
    Mark& waiting = drafts_[wait].mark;
    const StringId name =
        waiting.event ? waiting.event
                      : trace_.strings.intern(fmt::format("inferred {}", counts_.inferred + 1));
    const Draft& record =
        drafts_
            .try_emplace(
                source.record,
                Draft{{MarkKind::Record, name, source.stream, source.record, {}, Basis::Inferred}})
            .first->second;
    drafts_[wait] = {{stream ? MarkKind::Wait : MarkKind::HostWait,
                      record.mark.event,
                      stream,
                      wait,
                      {},
                      Basis::Inferred},
                     source.record};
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
    trace_.marks = {};
    std::map<CallId, MarkId> records;
    for (auto& [call, draft] : drafts_) {
      draft.mark.record = draft.record ? records[draft.record] : MarkId();
      const MarkId id = trace_.marks.add(draft.mark);
      if (draft.mark.kind == MarkKind::Record) {
        records.emplace_hint(records.end(), call, id);
      }
    }
  }

  using End = std::pair<Nanos, OpId>;

  Trace& trace_;
  std::map<CallId, Draft> drafts_;
  std::vector<CallId> records_;
  std::vector<CallId> waits_;
  std::vector<CallId> eventSyncs_;
  std::vector<CallId> streamSyncs_;
  std::vector<End> ends_;
  std::vector<CallId> nextCalls_;  ///< By operation: the call of the next in its stream.
  LinkCounts counts_;
};

}  // namespace

LinkCounts inferLinks(Trace& trace) {
  return Inference(trace).run();
}

}  // namespace streamscope
