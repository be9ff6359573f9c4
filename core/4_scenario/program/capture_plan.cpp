#include "core/4_scenario/program/capture_plan.h"

#include <map>
#include <set>
#include <tuple>

namespace streamscope {
namespace {

using Kind = CapturePlan::Move::Kind;

/// Graphs share lanes and marks, but not those of different threads, which can capture at once.
class CapturePlanner {
 public:
  explicit CapturePlanner(CapturePlan& plan) : plan_(plan) {}

  /// Each other lane is forked from the origin at the start, and joined at the end.
  CapturePlan::Capture capture(const program::Graph& graph) {
    const std::vector<program::Graph::Node>& nodes = graph.nodes;
    CapturePlan::Capture capture{laneOf(nodes.front().call)};
    std::vector<CapturePlan::Move>& moves = capture.moves;
    std::set<std::size_t> branches;
    std::map<std::size_t, std::size_t> marksAfter;  // By node, if another lane follows it.
    for (const auto& [call, after] : nodes) {
      branches.insert(laneOf(call));
      for (const std::uint32_t earlier : after) {
        if (nodes[earlier].call.stream != call.stream && !marksAfter.contains(earlier)) {
          marksAfter.emplace(earlier, markOf(graph, marksAfter.size() + 1));
        }
      }
    }
    branches.erase(capture.origin);
    if (!branches.empty()) {
      moves.push_back({Kind::Record, capture.origin, markOf(graph, 0)});
    }
    for (const std::size_t lane : branches) {
      moves.push_back({Kind::Wait, lane, markOf(graph, 0)});
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      const std::size_t lane = laneOf(nodes[node].call);
      for (const std::uint32_t earlier : nodes[node].after) {
        if (laneOf(nodes[earlier].call) != lane) {
          moves.push_back({Kind::Wait, lane, marksAfter.at(earlier)});
        }
      }
      moves.push_back({Kind::Node, lane, node});
      if (const auto mark = marksAfter.find(node); mark != marksAfter.end()) {
        moves.push_back({Kind::Record, lane, mark->second});
      }
    }
    for (const std::size_t lane : branches) {
      moves.push_back({Kind::Record, lane, markOf(graph, 0)});
      moves.push_back({Kind::Wait, capture.origin, markOf(graph, 0)});
    }
    return capture;
  }

 private:
  std::size_t laneOf(const program::Call& node) {
    const auto [lane, isNew] = lanes_.try_emplace({node.thread, node.stream}, plan_.lanes.size());
    if (isNew) {
      plan_.lanes.push_back(node.stream);
    }
    return lane->second;
  }

  std::size_t markOf(const program::Graph& graph, std::size_t number) {
    const auto [mark, isNew] = marks_.try_emplace(
        {graph.nodes.front().call.thread, graph.device, number}, plan_.marks.size());
    if (isNew) {
      plan_.marks.push_back(graph.device);
    }
    return mark->second;
  }

  CapturePlan& plan_;
  std::map<std::pair<Index<program::Thread>, Index<program::Stream>>, std::size_t> lanes_;
  std::map<std::tuple<Index<program::Thread>, std::uint32_t, std::size_t>, std::size_t> marks_;
};

}  // namespace

CapturePlan::CapturePlan(const Program& program) {
  CapturePlanner planner(*this);
  for (const program::Graph& graph : program.graphs) {
    captures.push_back(planner.capture(graph));
  }
}

}  // namespace streamscope
