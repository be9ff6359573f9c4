#include "core/scenario/edit.h"

#include <algorithm>
#include <optional>

namespace streamscope {
namespace {

template <class Steps>
auto* findIn(Steps& steps, StepId id) {
  decltype(steps.data()) found = nullptr;
  forEachStep(steps, [&](auto& step) { found = step.id == id ? &step : found; });
  return found;
}

struct Slot {
  std::vector<Step>* siblings;
  std::vector<Step>::iterator step;
  StepId parent;
};

std::optional<Slot> locate(std::vector<Step>& steps, StepId id, StepId parent = {}) {
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (step->id == id) {
      return Slot{&steps, step, parent};
    }
    if (auto inner = locate(step->body, id, step->id)) {
      return inner;
    }
  }
  return std::nullopt;
}

Step take(const Slot& slot) {
  Step step = std::move(*slot.step);
  slot.siblings->erase(slot.step);
  return step;
}

/// Puts `step` right before or after `neighbour`.
void placeBeside(Scenario& scenario, Step step, StepId neighbour, Direction side) {
  if (const auto slot = locate(scenario.steps, neighbour)) {
    slot->siblings->insert(slot->step + (side == Direction::Later ? 1 : 0), std::move(step));
  } else {
    scenario.steps.push_back(std::move(step));
  }
}

}  // namespace

const Step* findStep(const Scenario& scenario, StepId id) {
  return findIn(scenario.steps, id);
}

Step* findStep(Scenario& scenario, StepId id) {
  return findIn(scenario.steps, id);
}

StepId insertStep(Scenario& scenario, Step step, StepId anchor, bool inside) {
  const auto number = [&](Step& added) { added.id = StepId(scenario.stepsNumbered++); };
  number(step);
  forEachStep(step.body, number);
  const StepId id = step.id;
  if (Step* loop = findStep(scenario, anchor); inside && loop != nullptr && loop->canHoldSteps()) {
    loop->body.push_back(std::move(step));
  } else {
    placeBeside(scenario, std::move(step), anchor, Direction::Later);
  }
  return id;
}

StepId removeStep(Scenario& scenario, StepId id) {
  const auto slot = locate(scenario.steps, id);
  if (!slot) {
    return {};
  }
  const auto next = slot->siblings->erase(slot->step);
  if (slot->siblings->empty()) {
    return slot->parent;
  }
  return next == slot->siblings->end() ? slot->siblings->back().id : next->id;
}

bool moveStep(Scenario& scenario, StepId id, Direction direction) {
  const auto slot = locate(scenario.steps, id);
  if (!slot) {
    return false;
  }
  const bool earlier = direction == Direction::Earlier;
  if (slot->step == (earlier ? slot->siblings->begin() : slot->siblings->end() - 1)) {
    if (slot->parent) {
      placeBeside(scenario, take(*slot), slot->parent, direction);
    }
    return static_cast<bool>(slot->parent);
  }
  Step& neighbour = *(slot->step + (earlier ? -1 : 1));
  if (neighbour.canHoldSteps()) {
    neighbour.body.insert(earlier ? neighbour.body.end() : neighbour.body.begin(),
                          std::move(*slot->step));
    slot->siblings->erase(slot->step);
  } else {
    std::swap(*slot->step, neighbour);
  }
  return true;
}

Node& section(Scenario& scenario, std::string_view name) {
  Node* existing = scenario.fields.find(name);
  return existing != nullptr ? *existing : scenario.fields.set(name, Node::map());
}

void removeEntry(Scenario& scenario, std::string_view sectionName, std::string_view name) {
  section(scenario, sectionName).erase(name);
  if (sectionName != "params") {
    return;
  }
  for (Node& variant : section(scenario, "variants").children) {
    if (Node* settings = variant.find("set")) {
      settings->erase(name);
    }
  }
}

void setField(Node& fields, const FormSpec& form, std::string_view name, Node value) {
  if (value.empty() && fields[name].comments.empty()) {
    fields.erase(name);
    return;
  }
  if (fields.find(name) == nullptr) {
    const auto later = std::ranges::find_if(
        fields.children, [&](const Node& field) { return form.find(field.key) > form.find(name); });
    fields.children.insert(later, {.key = std::string(name)});
  }
  fields.set(name, std::move(value));
}

std::string unusedName(const Node& map, std::string_view stem) {
  std::string name(stem);
  for (int number = 2; map.find(name) != nullptr; ++number) {
    name = std::string(stem) + std::to_string(number);
  }
  return name;
}

}  // namespace streamscope
