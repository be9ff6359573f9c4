#include "core/3_trace/order/dependencies.h"

#include <algorithm>

#include "core/3_trace/order/dependency_builder.h"

namespace streamscope {
namespace {

std::vector<bool> bystandersIn(const Trace& trace) {
  const bool canHaveAny = trace.isOfProgram() && !trace.ops.empty();
  std::vector<bool> bystanders(trace.threads.size(), canHaveAny);
  CalledFunctions functions(trace);
  for (const CallId id : Indices<Call>(canHaveAny ? trace.calls.size() : 0)) {
    if (const CudaFunction function = functions[id];
        trace.calls[id].kind != CallKind::Other || !function.isCuda() ||
        function.issues != Issues::Nothing || function.waitsFor != WaitsFor::Nothing) {
      bystanders[trace.calls[id].thread.value()] = false;
    }
  }
  return bystanders;
}

}  // namespace

Dependencies::Builder::Builder(const Trace& trace, Dependencies& graph)
    : trace_(trace),
      graph_(graph),
      functions_(trace),
      launchesBlock_(launchesBlock(trace)),
      threads_(trace.threads.size()),
      streams_(trace.streams.size()) {
  std::map<std::pair<DeviceId, std::uint32_t>, std::size_t> shares;
  for (const StreamId id : trace.streams.ids()) {
    const Stream stream = trace.streams[id];
    const std::size_t share =
        shares.try_emplace({stream.device, stream.process}, shares.size()).first->second;
    streams_[id.value()].device = share;
    order_.addStream(stream.kind, std::uint64_t{share} << 32U | stream.context);
  }
  devices_.resize(shares.size());
  for (const Range range : trace.ranges) {
    if (range.kind == RangeKind::Graph && range.call) {
      wholeGraphEnds_[range.call] = range.end;
    }
  }
  edges_.assign(trace.graphEdges.begin(), trace.graphEdges.end());
  std::ranges::sort(edges_, {}, targetOf);
  for (const Overhead overhead : trace.overheads) {
    if (overhead.kind == OverheadKind::ModuleLoad && overhead.call) {
      loadingCalls_.push_back(overhead.call);
    }
  }
  std::ranges::sort(loadingCalls_);
}

void Dependencies::Builder::run() {
  for (const CallId id : trace_.calls.ids()) {
    addCall(id);
  }
  addOps(trace_.ops.size());
  for (ThreadState& thread : threads_) {
    endSpin(thread);
  }
}

Dependencies::Dependencies(const Trace& trace) : bystanders_(bystandersIn(trace)) {
  firstLinks_.add(0);
  ops_.reserve(trace.ops.size());
  calls_.reserve(trace.calls.size());
  marks_.reserve(trace.marks.size());
  Builder(trace, *this).run();
}

Nanos Dependencies::readyTime(NodeId id) const {
  Nanos ready = 0;
  for (const Link link : linksOf(id)) {
    ready = std::max(ready, (*this)[link.from].done);
  }
  return ready;
}

CallId Dependencies::callBefore(CallId call) const {
  const NodeId node = firstNodeOf(call);
  return linksOf(node).empty() ? CallId() : CallId((*this)[linksOf(node).front().from].row);
}

}  // namespace streamscope
