#include "core/4_ingest/assembly/collective_rows.h"

#include <algorithm>
#include <map>

namespace streamscope {
namespace {

using activity::CollectiveCall;

/// Joins the calls of NCCL to its kernels.
class CollectiveJoiner {
 public:
  CollectiveJoiner(const activity::Records& records, Trace& trace)
      : records_(records), trace_(trace) {
    for (const activity::Communicator& each : records.communicators) {
      communicators_[each.name] = each;
    }
    for (const CollectiveCall& call : records.collectiveCalls) {
      if (call.isOfKernel) {
        ofKernels_.emplace(std::pair(call.time.start, call.time.end), call);
      } else if (communicators_[call.name].size != 1) {  // One rank needs no kernel.
        calls_.push_back(call);
      }
    }
    std::ranges::stable_sort(calls_, {},
                             [](const CollectiveCall& call) { return call.time.start; });
  }

  void run() {
    auto next = calls_.begin();
    for (const OpId id : trace_.ops.ids()) {
      const Op op = trace_.ops[id];
      for (; op.call && next != calls_.end() && next->time.start <= trace_.calls[op.call].start;
           ++next) {
        pending_.push_back(*next);
      }
      if (op.collective != CollectiveKind::None && op.graphNode == 0) {
        join(id, op);
      } else if (op.call && op.kind == OpKind::Kernel && !pending_.empty()) {
        // The thread has gone on, so those calls launched nothing: they were captured, say.
        const std::uint32_t thread = trace_.threads[trace_.calls[op.call].thread].systemId;
        std::erase_if(pending_, [&](const CollectiveCall& call) { return call.thread == thread; });
      }
    }
  }

 private:
  /// The calls of a group are launched together, in a kernel for each communicator.
  void join(OpId id, const Op& op) {
    if (const auto known = ofKernels_.find({op.start, op.end}); known != ofKernels_.end()) {
      add(id, known->second, true);
      ofKernels_.erase(known);
    } else if (!pending_.empty()) {
      const StringId group = pending_.front().name;
      const auto own = std::ranges::stable_partition(
          pending_, [&](const CollectiveCall& call) { return call.name != group; });
      for (const CollectiveCall& call : own) {
        add(id, call, &call == &own.front());
      }
      pending_.erase(own.begin(), own.end());
    }
  }

  void add(OpId id, const CollectiveCall& call, bool isFirst) {
    const activity::Communicator& group = communicators_[call.name];
    const CollectiveKind known = trace_.ops[id].collective;
    const CollectiveKind kind = call.kind == CollectiveKind::Other ? known : call.kind;
    const bool goesBothWays = !isFirst && kind != known && isPointToPoint(kind);
    trace_.ops.set<&Op::collective>(id, goesBothWays ? CollectiveKind::SendReceive : kind);
    trace_.collectives.add(
        {.op = id,
         .kind = kind,
         .group = call.name ? trace_.strings.intern(records_.names[call.name]) : StringId(),
         .groupSize = group.size,
         .place = group.place,
         .peer = call.peer,
         .bytes = call.bytes});
  }

  const activity::Records& records_;
  Trace& trace_;
  std::map<StringId, activity::Communicator> communicators_;
  std::multimap<std::pair<Nanos, Nanos>, CollectiveCall> ofKernels_;
  std::vector<CollectiveCall> calls_;
  std::vector<CollectiveCall> pending_;  ///< They have been made, and have no kernel yet.
};

}  // namespace

void recogniseCollectives(Trace& trace) {
  std::vector<CollectiveKind> kinds;
  for (const StringId id : Indices<std::string>(trace.isOfProgram() ? trace.strings.size() : 0)) {
    kinds.push_back(collectiveOfKernel(trace.strings[id]));
  }
  if (std::ranges::count(kinds, CollectiveKind::None) == std::ssize(kinds)) {
    return;
  }
  for (const OpId id : trace.ops.ids()) {
    if (const Op op = trace.ops[id];
        op.kind == OpKind::Kernel && op.label && op.collective == CollectiveKind::None) {
      trace.ops.set<&Op::collective>(id, kinds[op.label.value()]);
    }
  }
}

void addCollectives(const activity::Records& records, Trace& trace) {
  recogniseCollectives(trace);
  if (!records.collectiveCalls.empty()) {
    CollectiveJoiner(records, trace).run();
  }
}

}  // namespace streamscope
