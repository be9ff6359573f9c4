#include "core/4_scenario/document/comments.h"

#include <algorithm>

namespace streamscope {
namespace {

void collect(const Node& node, std::vector<std::string>& lines) {
  lines.insert(lines.end(), node.comments.above.begin(), node.comments.above.end());
  if (!node.comments.beside.empty()) {
    lines.push_back(node.comments.beside);
  }
  for (const Node& child : node.children) {
    collect(child, lines);
  }
}

}  // namespace

std::vector<std::string> commentsOf(const Scenario& scenario) {
  std::vector<std::string> lines = scenario.closingComments;
  collect(scenario.fields, lines);
  forEachStep(scenario.steps, [&](const Step& step) { collect(step.fields, lines); });
  std::ranges::sort(lines);
  return lines;
}

}  // namespace streamscope
