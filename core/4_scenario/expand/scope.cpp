#include "core/4_scenario/expand/scope.h"

#include <algorithm>
#include <utility>

#include "core/1_base/text.h"
#include "core/4_scenario/syntax/scenario_error.h"

namespace streamscope {

Scope::Scope(const Node& parameters)
    : names_{.lookUp = [this](std::string_view name) { return lookUp(name); },
             .all = [this] { return namesOf(bindings_, &Binding::name); }} {
  for (const Node& parameter : parameters.children) {
    bindings_.push_back({.name = parameter.key, .definition = &parameter});
  }
  for (const Node& parameter : parameters.children) {
    lookUp(parameter.key);
  }
}

Value Scope::valueOf(const Node& scalar) {
  try {
    return evaluate(scalar.text, names_);
  } catch (const ValueError& error) {
    throw ScenarioError::ofField(scalar.at, scalar.key, error.what());
  }
}

void Scope::bind(std::string_view name, Value value) {
  bindings_.push_back({.name = std::string(name), .value = std::move(value)});
}

void Scope::shrinkTo(std::size_t count) {
  bindings_.resize(count);
}

std::optional<Value> Scope::lookUp(std::string_view name) {
  const auto binding = std::find_if(bindings_.rbegin(), bindings_.rend(),
                                    [&](const Binding& known) { return known.name == name; });
  if (binding == bindings_.rend()) {
    return std::nullopt;
  }
  if (!binding->value) {
    const Node* definition = std::exchange(binding->definition, nullptr);
    if (definition == nullptr) {
      throw ValueError("the parameter '{}' depends on itself", name);
    }
    binding->value = valueOf(*definition);
  }
  return binding->value;
}

}  // namespace streamscope
