#include "core/4_analysis/waits/waits.h"

#include <algorithm>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/early_starts.h"
#include "core/4_analysis/waits/host_blocks.h"
#include "core/4_analysis/waits/kept_waits.h"
#include "core/4_analysis/waits/page_faults.h"
#include "core/4_analysis/waits/program_delays.h"
#include "core/4_analysis/waits/queue_heads.h"
#include "core/4_analysis/waits/rule_waits.h"
#include "core/4_analysis/waits/unlinked_waits.h"
#include "core/4_analysis/waits/value_writes.h"

namespace streamscope {
namespace {

using Kind = Dependencies::Kind;

/// Accounts for the time from each operation's call to its start: first by the rules, and then by
/// inference for what they leave.
class Accountant {
 public:
  Accountant(const Trace& trace, const Dependencies& graph, Contention contention)
      : trace_(trace),
        graph_(graph),
        rules_(trace, graph),
        queues_(trace, graph),
        contention_(std::move(contention)),
        faults_(trace),
        unlinked_(trace),
        writes_(trace, graph),
        early_(trace),
        kept_(trace) {
    if (trace.isOfProgram()) {
      delays_.emplace(trace, contention_);
    }
  }

  Waits run(std::span<const Wait> forRanks) {
    for (const Wait& wait : kept_.ofCalls(findHostBlocks(trace_, graph_, contention_))) {
      result_.ofCalls.add(wait);
      loadsCode_ |= wait.cause == Cause::ModuleLoad;
    }
    result_.firstOfOp.add(0);
    const std::vector<Wait> stalls = faults_.stalls(contention_);
    auto stall = stalls.begin();
    for (const Dependencies::NodeId node : graph_.ids()) {
      if (graph_[node].kind != Kind::Op) {
        rules_.pass(node);
        writes_.pass(node);
        continue;
      }
      account(OpId(graph_[node].row));
      addWaitAfterStart();
      for (; stall != stalls.end() && stall->waiter == id_.value(); ++stall) {
        own_.push_back(*stall);
      }
      kept_.replace(id_, own_);
      if (!forRanks.empty() && forRanks.front().waiter == id_.value()) {
        own_.push_back(forRanks.front());
        forRanks = forRanks.subspan(1);
      }
      for (const Wait& wait : own_) {
        result_.ofOps.add(wait);
      }
      result_.firstOfOp.add(static_cast<std::uint32_t>(result_.ofOps.size()));
    }
    return std::move(result_);
  }

 private:
  void account(OpId id) {
    id_ = id;
    op_ = trace_.ops[id];
    own_.clear();
    if (op_.migration != Migration::None) {
      now_ = op_.start;
      return add({.cause = op_.migration == Migration::Prefetch ? Cause::Launch : Cause::PageFault,
                  .evidence = Evidence::Inferred});
    }
    rules_.listFor(id, byRule_);
    unlinkedWait_ = unlinked_.before(op_);
    if (!op_.call) {
      accountWithoutCall();
      return;
    }
    now_ = std::min(trace_.calls[op_.call].start, op_.start);
    addIssueAndRules();
    addModuleLoad();
    if (const auto wait = late() ? queues_.behindKnown(id, idle()) : std::nullopt) {
      add(*wait);
    }
    const std::optional<Wait> contended =
        late() && !unlinkedWait_ ? findContention() : std::nullopt;
    const Nanos dispatched = contended ? contended->time.start : op_.start;
    addUntil(dispatched);
    if (contended) {
      add(*contended);
    }
    queues_.dispatched(id, dispatched);
    if (op_.placedTogether != 0 && op_.placedTogether == op_.blocks && contended) {
      heldCooperative_ = id;
    }
  }

  void addWaitAfterStart() {
    if (const OpId awaited = early_.awaitedBy(id_)) {
      const bool isOfGraph = op_.graphNode != 0 && trace_.ops[awaited].call == op_.call;
      own_.push_back({.time = {op_.start, trace_.ops[awaited].end},
                      .waiter = id_.value(),
                      .blocker = awaited,
                      .cause = isOfGraph ? Cause::GraphEdge : Cause::StreamOrder,
                      .evidence = Evidence::Inferred});
    }
  }

  /// Nothing says when it was issued, so only a rule that released it just then is evidence.
  void accountWithoutCall() {
    const bool released = !byRule_.empty() && op_.start - byRule_.back().time.end <= kHandOver;
    Wait wait = released ? byRule_.back() : Wait();
    now_ = released ? std::min(wait.time.end, op_.start) : op_.start;
    wait.time.end = op_.start;
    add(wait);
  }

  [[nodiscard]] TimeRange idle() const { return {now_, op_.start}; }
  [[nodiscard]] bool late() const { return op_.start - now_ > kRuleLead; }

  /// From now until its end.
  void add(Wait wait) {
    wait.time = {now_, std::clamp(wait.time.end, now_, op_.start)};
    wait.waiter = id_.value();
    now_ = wait.time.end;
    const bool continues = !own_.empty() && own_.back().cause == wait.cause && !wait.isWakeUp();
    if (continues) {
      wait.time.start = own_.back().time.start;
      own_.pop_back();
    }
    own_.push_back(wait);
  }

  void addLaunch(Nanos until) {
    add({.time = {0, until}, .cause = Cause::Launch, .evidence = Evidence::Rule});
  }

  /// A call hands its work over as it returns, or if it blocks, once the driver is ready to.
  void addIssueAndRules() {
    const Call call = trace_.calls[op_.call];
    Nanos issued =
        graph_.canBlock(op_.call) ? std::min(call.start + kRuleLead, call.end) : call.end;
    std::optional<Wait> load;
    if (loadsCode_ && call.end - call.start > kRuleLead) {
      for (const Wait block : result_.of(op_.call)) {
        load = block.cause == Cause::ModuleLoad ? block : load;
      }
    }
    issued = load ? std::max(issued, load->time.end + kClockSkew) : issued;
    const Nanos released = byRule_.empty() ? 0 : byRule_.back().time.end;
    const bool startedWithinCall = op_.start < issued - kClockSkew;
    if (released <= std::max(now_, startedWithinCall ? op_.start - kRuleLead : issued)) {
      if (load) {
        add(*load);
      }
      addLaunch(issued);
      return;
    }
    for (const Wait& wait : byRule_) {
      if (wait.time.end > now_) {
        add(wait);
      }
    }
  }

  void addModuleLoad() {
    for (const auto [from, cause] : graph_.linksOf(graph_.nodeOf(id_))) {
      if (cause == Cause::ModuleLoad && graph_[from].done > now_ + kRuleLead) {
        add(inferredWait(cause, {0, graph_[from].done}, graph_[from].holder));
      }
    }
  }

  std::optional<Wait> findContention() {
    std::optional<Wait> wait = behindOthers();
    const std::optional<Wait> untimed = wait ? untimedBefore() : std::nullopt;
    if (!wait || !untimed || untimed->cause != Cause::ValueWait) {
      return wait;
    }
    // Only a write that the trace shows can divide the time between the value and the engine.
    const auto write = writes_.lastBetween(now_, op_.start);
    if (!write || op_.start - write->time <= kHandOver) {
      return Wait{.time = idle()};
    }
    wait->time.start = std::max(wait->time.start, write->time);
    return wait;
  }

  std::optional<Wait> behindOthers() {
    if (engineOf(op_) == Engine::Host) {
      return std::nullopt;
    }
    if (engineOf(op_) != Engine::Sms) {
      return contention_.behindOnEngine(id_, idle());
    }
    if (auto wait = delays_ ? delays_->behindOtherProcess(id_, idle()) : std::nullopt) {
      return wait;
    }
    if (auto wait = contention_.atKernelLimit(id_, idle())) {
      return wait;
    }
    if (auto wait = behindCooperative()) {
      return wait;
    }
    auto sms = contention_.forSms(id_, idle());
    if (const auto together = sms ? std::nullopt : contention_.forRoomTogether(id_, idle())) {
      sms = {*together, SmLoad::Room::Doubtful};
    }
    if (!sms || (sms->room == SmLoad::Room::None && op_.channelKind != ChannelKind::Unknown)) {
      return sms ? std::optional(sms->wait) : std::nullopt;
    }
    // It may have had room, or have been in any queue. So anything else that fits the timing leaves
    // the cause in doubt.
    if (sms->room != SmLoad::Room::None && untimedBefore()) {
      return std::nullopt;
    }
    const bool inDoubt =
        queues_.areShared(trace_.streams[op_.stream].device) && queues_.behindUnseen(id_, idle());
    return inDoubt ? Wait{.time = idle()} : sms->wait;
  }

  /// No kernel is placed while an earlier cooperative one waits for room.
  [[nodiscard]] std::optional<Wait> behindCooperative() const {
    if (!heldCooperative_) {
      return std::nullopt;
    }
    const Op held = trace_.ops[heldCooperative_];
    const bool startedTogether =
        held.start > now_ + kRuleLead && std::abs(op_.start - held.start) <= kHandOver &&
        trace_.streams[held.stream].device == trace_.streams[op_.stream].device;
    return startedTogether
               ? std::optional(inferredWait(Cause::SmResources, idle(), heldCooperative_))
               : std::nullopt;
  }

  /// Accounts for the time until `end`, in which neither a rule nor an engine held it.
  void addUntil(Nanos end) {
    const TimeRange gap{now_, end};
    if (gap.duration() > kRuleLead) {
      if (const std::optional<Wait> wait = explain(gap)) {
        add(*wait);
        return;
      }
      if (const std::optional<Wait> wait = queuedBeforeWaking(gap)) {
        add(*wait);
        addUntil(end);
        return;
      }
    }
    if (gap.duration() > kHandOver) {
      const auto wait = delays_ ? delays_->explain(id_, gap, own_.back()) : std::nullopt;
      add(wait.value_or(Wait{.time = gap}));
    } else {
      now_ = own_.back().time.end = end;
    }
  }

  std::optional<Wait> explain(TimeRange gap) {
    if (op_.graphNode != 0 && trace_.calls[op_.call].graph == 0) {
      if (auto wait = afterEarlierNode(gap)) {
        return wait;
      }
    }
    if (auto wait = gap.duration() > kHandOver ? untimedBefore() : std::nullopt) {
      wait->time = gap;
      return wait->cause == Cause::ValueWait ? traceValue(*wait) : wait;
    }
    if (op_.kind == OpKind::Callback) {
      return gap.duration() > kLongestWakeUp || gap.end != op_.start
                 ? std::nullopt
                 : std::optional(inferredWait(Cause::CallbackThread, gap));
    }
    if (isPageableTransfer(op_) && op_.direction == CopyDirection::HostToDevice &&
        gap.end <= trace_.calls[op_.call].end + kHandOver) {  // The host was still staging it.
      return inferredWait(Cause::Launch, gap);
    }
    if (unlinkedWait_) {
      return afterEarlierWork(gap);
    }
    if (auto wait = delays_ && trace_.marks.empty() ? besideCollective(gap) : std::nullopt) {
      return wait;
    }
    if (auto wait = queues_.behindUnseen(id_, gap)) {
      queues_.noteShared();
      return wait;
    }
    return engineOf(op_) == Engine::Sms && gap.duration() > kHandOver
               ? faults_.during(trace_.streams[op_.stream].device, gap)
               : std::nullopt;
  }

  /// With no write just then, the value may have come long before, and the queue held it since.
  Wait traceValue(Wait wait) {
    const auto write = writes_.lastBetween(wait.time.end - kHandOver, wait.time.end + kClockSkew);
    wait.blocker = write ? write->after : OpId();
    const bool canBeQueue = !wait.blocker && queues_.areShared(trace_.streams[op_.stream].device);
    return canBeQueue ? queues_.behindUnseen(id_, wait.time).value_or(wait) : wait;
  }

  /// A callback leaves its hardware queue first, and only then does the thread wake for it.
  std::optional<Wait> queuedBeforeWaking(TimeRange gap) {
    return op_.kind == OpKind::Callback && gap.end == op_.start && !unlinkedWait_ &&
                   queues_.areShared(trace_.streams[op_.stream].device)
               ? queues_.untilRelease(id_, gap, kLongestWakeUp)
               : std::nullopt;
  }

  /// A prefetch or a wait for a value holds what follows it for a time that no record gives.
  [[nodiscard]] std::optional<Wait> untimedBefore() const {
    for (const auto [from, cause] : graph_.linksOf(graph_.nodeOf(id_))) {
      if (const CallId untimed = graph_[from].untimed; untimed && isRule(cause)) {
        Wait wait{.through = untimed, .cause = cause, .evidence = Evidence::Inferred};
        if (functionOf(trace_, untimed).issues == Issues::ValueWait) {
          wait.cause = Cause::ValueWait;
        } else if (trace_.calls[untimed].stream != op_.stream && cause == Cause::StreamOrder) {
          wait.cause = Cause::EventWait;
        }
        return wait;
      }
    }
    return std::nullopt;
  }

  /// What ended last within `within` before the end of `gap`, of that for which `fits` is true.
  OpId lastToEnd(TimeRange gap, Nanos within, const auto& fits) {
    OpId last;
    Nanos latest = gap.end - within;
    const DeviceId device = trace_.streams[op_.stream].device;
    for (const Engine engine : {Engine::Sms, Engine::Upload, Engine::Download, Engine::OtherCopy,
                                Engine::CallbackThread}) {
      for (const auto& ended : contention_.logOf(device, engine).endedBy(gap.end + kClockSkew)) {
        if (const Op other = trace_.ops[ended.op];
            other.start < op_.start && ended.end >= latest && fits(other)) {
          latest = ended.end;
          last = ended.op;
        }
      }
    }
    return last;
  }

  /// An unlinked wait can be for work that was issued before the trace began, as was its record.
  std::optional<Wait> afterEarlierWork(TimeRange gap) {
    const OpId last = lastToEnd(gap, std::min(gap.duration(), kHandOver), [&](const Op& other) {
      return !other.call && other.stream != op_.stream && other.migration == Migration::None;
    });
    return last ? std::optional(inferredWait(Cause::EventWait, gap, last, unlinkedWait_))
                : std::nullopt;
  }

  /// Events always tie a collective's stream to the others, even where a trace shows none.
  std::optional<Wait> besideCollective(TimeRange gap) {
    const OpId last = lastToEnd(gap, std::min(gap.duration(), kHandOver), [&](const Op& other) {
      return (other.collective != CollectiveKind::None || op_.collective != CollectiveKind::None) &&
             other.stream != op_.stream &&
             trace_.streams[other.stream].process == trace_.streams[op_.stream].process;
    });
    return last ? std::optional(inferredWait(Cause::EventWait, gap, last)) : std::nullopt;
  }

  /// For a graph whose edges the trace lacks: a node of the same launch that ended just then. A
  /// conditional node between the two takes longer than a hand-over.
  std::optional<Wait> afterEarlierNode(TimeRange gap) {
    const Nanos within =
        gap.duration() <= kResume ? std::max(gap.duration(), kHandOver) : kHandOver;
    const OpId last =
        lastToEnd(gap, within, [&](const Op& other) { return other.call == op_.call; });
    return last ? std::optional(inferredWait(Cause::GraphEdge, gap, last)) : std::nullopt;
  }

  const Trace& trace_;
  const Dependencies& graph_;
  RuleWaits rules_;
  QueueHeads queues_;
  Contention contention_;
  PageFaults faults_;
  UnlinkedWaits unlinked_;
  ValueWrites writes_;
  EarlyStarts early_;
  KeptWaits kept_;
  std::optional<ProgramDelays> delays_;
  Waits result_;
  bool loadsCode_ = false;  ///< Whether any call waited for that.

  OpId heldCooperative_;  ///< The latest that had to wait for room.

  // The current operation, which is accounted for up to `now_`.
  OpId id_;
  Op op_;
  CallId unlinkedWait_;
  Nanos now_ = 0;
  std::vector<Wait> byRule_;
  std::vector<Wait> own_;  ///< So far.
};

}  // namespace

WaitSpan Waits::of(CallId call) const {
  return std::ranges::equal_range(ofCalls, call.value(), {}, &Wait::waiter);
}

Nanos Waits::totalOf(OpId op) const {
  Nanos total = 0;
  for (const Wait wait : of(op)) {
    total += wait.time.duration();
  }
  return total;
}

Waits findWaits(const Trace& trace, const Dependencies& graph) {
  return findWaits(trace, graph, Contention(trace), {});
}

Waits findWaits(const Trace& trace, const Dependencies& graph, Contention contention,
                std::span<const Wait> forRanks) {
  return Accountant(trace, graph, std::move(contention)).run(forRanks);
}

}  // namespace streamscope
