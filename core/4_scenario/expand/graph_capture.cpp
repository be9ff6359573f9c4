#include "core/4_scenario/expand/graph_capture.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "core/4_scenario/program/accesses.h"

namespace streamscope {

using namespace program;

void GraphCapture::add(program::Call call, const FieldReader& fields) {
  if (!call.stream) {
    fields.fail("stream", "a graph can signal only in a stream's order, so name one");
  }
  if (program_[call.stream].device != graph_.device) {
    fields.fail("stream",
                fmt::format("must be a stream of GPU {}, like the graph's", graph_.device));
  }
  if (call.is<Callback>() && call.as<Callback>()->addCallback) {
    fields.fail("api", "a graph can capture only host_func");
  }
  Nodes& tail = tails_[call.stream];
  if (const auto* record = call.as<Record>()) {
    recorded_[record->event] = tail;
  } else if (const auto* wait = call.as<Wait>()) {
    const auto found = recorded_.find(wait->event);
    if (found == recorded_.end()) {
      fields.fail("event",
                  fmt::format("'{}' is not recorded earlier in this graph; to wait for work "
                              "outside it, put the wait before the graph",
                              program_[wait->event].name));
    }
    Nodes both;
    std::ranges::set_union(tail, found->second, std::back_inserter(both));
    tail = std::move(both);
  } else {
    const auto node = static_cast<std::uint32_t>(graph_.nodes.size());
    graph_.nodes.push_back({std::move(call), std::exchange(tail, {node})});
  }
}

const Buffer* bufferAllocatedByStep(const Graph& graph, const Program& program) {
  const Buffer* found = nullptr;
  for (const Graph::Node& node : graph.nodes) {
    forEachAccess(node.call, program, [&](const Region& region, Access /*kind*/) {
      found = program[region.buffer].allocatedByStep ? &program[region.buffer] : found;
    });
  }
  return found;
}

}  // namespace streamscope
