#include "core/4_scenario/expand/graph_capture.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "core/4_scenario/program/accesses.h"

namespace streamscope {

using namespace program;

namespace {

/// What an update cannot change in a node. That takes in all of a 2D copy and of a memset.
Action fixedPartOf(Action action) {
  if (const auto* kernel = std::get_if<Kernel>(&action)) {
    return Kernel{.dependence = kernel->dependence,
                  .cluster = kernel->cluster,
                  .cooperative = kernel->cooperative};
  }
  if (const auto* copy = std::get_if<Copy>(&action); copy != nullptr && !copy->from.is2D()) {
    return Copy{{.memory = copy->from.memory}, {.memory = copy->to.memory}};
  }
  return std::holds_alternative<Callback>(action) ? Callback() : std::move(action);
}

}  // namespace

GraphCapture::GraphCapture(const Program& program, Index<program::Stream> stream,
                           const FieldReader& fields)
    : program_(program),
      graph_{.device = program[stream].device,
             .hasNodePriorities = fields.truth("node_priorities")} {
  refuseGreenContext(stream, fields);
}

void GraphCapture::refuseGreenContext(Index<program::Stream> stream,
                                      const FieldReader& fields) const {
  if (program_[stream].greenContext) {
    fields.fail("stream", "a graph cannot use a stream of a green context");
  }
}

/// As in a stream, a dependent launch that follows no kernel is an ordinary one.
void GraphCapture::settleDependence(program::Call& call, const Nodes& after,
                                    const FieldReader& fields) const {
  auto* const kernel = std::get_if<Kernel>(&call.action);
  if (kernel == nullptr || kernel->dependence == Dependence::Ordinary) {
    return;
  }
  if (std::ranges::none_of(
          after, [&](auto node) { return graph_.nodes[node].call.template is<Kernel>(); })) {
    kernel->dependence = Dependence::Ordinary;
  } else if (after.size() > 1 || graph_.nodes[after.front()].call.stream != call.stream) {
    fields.fail("dependent", "in a graph, such a kernel cannot also wait for another stream");
  }
}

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
  if (call.is<WriteValue>()) {
    fields.fail("api", "every launch of a graph would write the same value, so signal by a kernel");
  }
  refuseGreenContext(call.stream, fields);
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
    settleDependence(call, tail, fields);
    const auto node = static_cast<std::uint32_t>(graph_.nodes.size());
    graph_.nodes.push_back({std::move(call), std::exchange(tail, {node})});
  }
}

bool haveOneShape(const Graph& a, const Graph& b) {
  return a.hasNodePriorities == b.hasNodePriorities &&
         std::ranges::equal(a.nodes, b.nodes, [](const Graph::Node& x, const Graph::Node& y) {
           return x.after == y.after && x.call.stream == y.call.stream &&
                  fixedPartOf(x.call.action) == fixedPartOf(y.call.action);
         });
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
