#include "core/4_scenario/document/variants.h"

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/4_scenario/syntax/scenario_error.h"

namespace streamscope {
namespace {

void replaceParameter(Node& parameters, const Node& replacement) {
  if (parameters.find(replacement.key) == nullptr) {
    throw ScenarioError(replacement.keyAt, "cannot set '{}', which is not in 'params'{}",
                        replacement.key,
                        suggestion(replacement.key, namesOf(parameters.children, &Node::key)));
  }
  parameters.set(replacement.key, replacement);
}

}  // namespace

const Node& chosenVariant(const Scenario& scenario, const Choices& choices) {
  const Node& variants = scenario.fields["variants"];
  if (choices.variant.empty()) {
    static const Node kNone;  // An empty section would lend it its own name.
    return variants.empty() ? kNone : variants.children.front();
  }
  if (const Node* variant = variants.find(choices.variant)) {
    return *variant;
  }
  throw ScenarioError(
      {.file = scenario.fileName},
      fmt::format("no variant is called '{}'{}", choices.variant,
                  suggestion(choices.variant, namesOf(variants.children, &Node::key))));
}

std::string_view overriddenName(std::string_view assignment) {
  return trimmed(assignment.substr(0, assignment.find('=')));
}

Node chosenParameters(const Scenario& scenario, const Choices& choices) {
  Node parameters = scenario.fields["params"];
  for (const Node& setting : chosenVariant(scenario, choices)["set"].children) {
    replaceParameter(parameters, setting);
  }
  for (const std::string_view assignment : choices.overrides) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      throw Error(Fault::BadInput, "cannot set '{}': write it as PARAMETER=VALUE", assignment);
    }
    replaceParameter(parameters, {.key = std::string(overriddenName(assignment)),
                                  .text = std::string(trimmed(assignment.substr(equals + 1)))});
  }
  return parameters;
}

bool dropOverride(Choices& choices, std::string_view parameter) {
  return std::erase_if(choices.overrides, [&](std::string_view assignment) {
           return overriddenName(assignment) == parameter;
         }) > 0;
}

}  // namespace streamscope
