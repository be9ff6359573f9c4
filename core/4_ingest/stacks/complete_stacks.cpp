// The stacks of calls that were recorded without one.

#include <algorithm>
#include <map>
#include <ranges>

#include "core/1_base/text.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/sites.h"
#include "core/4_ingest/stacks/stack_tables.h"

namespace streamscope {
namespace {

/// PyTorch runs the backward pass on a thread of its own, while the thread that asked for it waits.
class BackwardPasses {
 public:
  explicit BackwardPasses(Trace& trace) : trace_(trace) {
    std::vector<FrameId> roots;
    for (const FrameId id : trace.frames.ids()) {
      const StackFrame frame = trace.frames[id];
      const std::string_view function = trace.strings[frame.function];
      const bool starts = (function == "backward" || function == "grad") &&
                          trace.strings[frame.file].ends_with("torch/autograd/__init__.py");
      const FrameId inherited = frame.caller ? roots[frame.caller.value()] : FrameId();
      roots.push_back(starts ? id : inherited);
    }
    const auto addSightings = [&](const auto& table) {
      for (const auto row : table) {
        if (row.stack && roots[row.stack.value()]) {
          sightings_.push_back({row.start, row.end, row.thread, roots[row.stack.value()]});
        }
      }
    };
    addSightings(trace.calls);
    addSightings(trace.samples);
    std::ranges::sort(sightings_, {}, &Sample::start);
  }

  void tieCalls() {
    const Sites sites(trace_);
    CalledFunctions functions(trace_);
    for (const CallId id : Indices<Call>(sightings_.empty() ? 0 : trace_.calls.size())) {
      const Call call = trace_.calls[id];
      const bool mayBeOfPass =
          !call.stack || (!sites.of(call.stack) &&
                          contains(trace_.strings[trace_.threads[call.thread].name], "autograd"));
      if (mayBeOfPass && functions[id].tells != Tells::Query) {
        if (const FrameId root = passAround(call)) {
          trace_.calls.set<&Call::stack>(id, graft(call.stack, root));
        }
      }
    }
  }

 private:
  [[nodiscard]] FrameId passAround(const Call& call) const {
    Nanos nearest = 5 * kMillisecond;  // A few periods of sampling.
    FrameId root;
    const auto next = std::ranges::upper_bound(sightings_, call.start, {}, &Sample::start);
    for (const Sample& seen : std::ranges::subrange(next - (next == sightings_.begin() ? 0 : 1),
                                                    next + (next == sightings_.end() ? 0 : 1))) {
      const Nanos distance = std::max(seen.start - call.start, call.start - seen.end);
      if (seen.thread != call.thread && distance < nearest) {
        nearest = distance;
        root = seen.stack;
      }
    }
    return root;
  }

  /// A copy of `stack` whose outermost frame `root` has called.
  FrameId graft(FrameId stack, FrameId root) {
    const std::vector<FrameId> frames = framesOf(trace_, stack);
    for (const FrameId id : std::views::reverse(frames)) {
      FrameId& copy = grafts_[{root, id}];
      if (!copy) {
        StackFrame frame = trace_.frames[id];
        frame.caller = root;
        copy = trace_.frames.add(frame);
      }
      root = copy;
    }
    return root;
  }

  Trace& trace_;
  std::vector<Sample> sightings_;
  std::map<std::pair<FrameId, FrameId>, FrameId> grafts_;
};

/// `calls` all issued like work, in this order.
void shareStacks(Trace& trace, const Sites& sites, const std::vector<CallId>& calls) {
  constexpr std::ptrdiff_t kWitnesses = 4;  // On each side.
  std::vector<FrameId> stacks;
  for (const CallId id : calls) {
    if (const FrameId stack = trace.calls[id].stack) {
      stacks.push_back(stack);
    }
  }
  auto next = stacks.begin();
  for (const CallId id : calls) {
    if (trace.calls[id].stack) {
      ++next;
      continue;
    }
    const std::ranges::subrange witnesses(next - std::min(kWitnesses, next - stacks.begin()),
                                          next + std::min(kWitnesses, stacks.end() - next));
    const auto agrees = [&](FrameId stack) { return sites.of(stack) == sites.of(witnesses[0]); };
    if (!witnesses.empty() && std::ranges::all_of(witnesses, agrees)) {
      trace.calls.set<&Call::stack>(id, witnesses[0]);
    }
  }
}

/// Work is alike if it has the same name, and so has the work before it.
void shareStacksOfLikeWork(Trace& trace) {
  std::map<std::tuple<ThreadId, StringId, StringId>, std::vector<CallId>> groups;
  std::vector<StringId> previous(trace.threads.size());
  CallId last;
  for (const Op op : trace.ops) {
    if (op.call && std::exchange(last, op.call) != op.call) {
      const ThreadId thread = trace.calls[op.call].thread;
      groups[{thread, std::exchange(previous[thread.value()], op.label), op.label}].push_back(
          op.call);
    }
  }
  const Sites sites(trace);
  for (const auto& [work, calls] : groups) {
    shareStacks(trace, sites, calls);
  }
}

}  // namespace

void completeStacks(Trace& trace) {
  if (trace.frames.firstWhere(
          [](const StackFrame& frame) { return frame.language == FrameLanguage::Python; })) {
    BackwardPasses(trace).tieCalls();
  } else if (!trace.frames.empty()) {
    shareStacksOfLikeWork(trace);
  }
}

}  // namespace streamscope
