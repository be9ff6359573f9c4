#pragma once

#include <string>
#include <vector>

#include "core/3_trace/step_id.h"
#include "core/4_scenario/document/schema.h"
#include "core/4_scenario/syntax/node.h"

namespace streamscope {

struct Step {
  StepId id;
  StepKind kind = StepKind::Kernel;
  Node fields = Node::map();  ///< As `stepForm(kind)` describes them. Holds the step's comments.
  std::vector<Step> body;

  [[nodiscard]] bool canHoldSteps() const { return kind >= StepKind::Repeat; }
};

/// The editable document. Its structure always fits the schema, so it can always be saved and
/// opened again; its values may be wrong, which `expand` reports.
struct Scenario {
  std::string fileName;       ///< For messages.
  Node fields = Node::map();  ///< As `scenarioForm()` describes them.
  std::vector<Step> steps;
  std::vector<std::string> closingComments;
  std::size_t stepsNumbered = 0;  ///< The next new step's id: a removed step's is not used again.
};

/// Visits the steps, and the steps inside them, in the order in which they are written.
template <class Steps, class Visit>
void forEachStep(Steps& steps, const Visit& visit) {
  for (auto& step : steps) {
    visit(step);
    forEachStep(step.body, visit);
  }
}

}  // namespace streamscope
