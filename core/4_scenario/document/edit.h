#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/4_scenario/document/scenario.h"

// Changes to a scenario that keep its structure valid and its step ids as they were. Given an id
// that the scenario does not have, they find and change nothing.
namespace streamscope {

const Step* findStep(const Scenario& scenario, StepId id);
Step* findStep(Scenario& scenario, StepId id);

/// Puts `step`, with fresh ids, after `anchor`; inside it if it holds steps and `inside` is set;
/// and at the end with no anchor. A thread joins the `threads` step around the anchor, or a new
/// one. Returns its id.
StepId insertStep(Scenario& scenario, Step step, StepId anchor, bool inside);

/// Removes a step with its body. Returns the step that takes its place in a selection, if any.
StepId removeStep(Scenario& scenario, StepId id);

enum class Direction : std::uint8_t { Earlier, Later };

/// Moves a step by one line of the listing: past its neighbour, into a neighbour that holds steps,
/// or out of its own. Returns false at either end of the scenario, and a thread at either end of
/// its kin.
bool moveStep(Scenario& scenario, StepId id, Direction direction);

/// A gap between steps.
struct Place {
  StepId parent;  ///< None at the top level.
  StepId before;  ///< None at the end of the list.

  bool operator==(const Place&) const = default;
};

/// The gap right before or after a step. With no such step, the end of the scenario.
Place placeBeside(const Scenario& scenario, StepId id, Direction side);

/// Those of `ids` that are inside none of the others, in the order written.
std::vector<Step> outermostSteps(const Scenario& scenario, std::span<const StepId> ids);

/// Puts `steps`, with fresh ids, at `place`. Where only threads can stand they get a thread, and a
/// thread gets a `threads` step where it needs one. Returns their ids.
std::vector<StepId> insertSteps(Scenario& scenario, std::vector<Step> steps, Place place);

/// Likewise for steps that it has, which keep their ids and their order. Returns false, and changes
/// nothing, if `place` is inside one of them.
bool moveSteps(Scenario& scenario, std::span<const StepId> ids, Place place);

/// Gives a scenario that was parsed from an edited text the ids that its steps had `before`, as far
/// as the steps at its start and its end are of the same kinds. The rest get fresh ones.
void inheritIds(Scenario& scenario, const Scenario& before, std::size_t firstFresh);

/// Numbers the steps in the order written, as parsing does.
void renumberSteps(Scenario& scenario);

/// A new step that happens whenever `like` does.
Step companionOf(const Step& like, StepKind kind,
                 std::initializer_list<std::pair<std::string_view, std::string_view>> fields);

/// The map of "params", "streams", "buffers" or "variants", added if the scenario has none.
Node& section(Scenario& scenario, std::string_view name);

/// Removes an entry of a section; a parameter goes from the variants that set it, too.
void removeEntry(Scenario& scenario, std::string_view sectionName, std::string_view name);

/// Sets a field, or removes it if `value` is empty and no comment would go with it. A new field
/// goes where the form has it.
void setField(Node& fields, const FormSpec& form, std::string_view name, Node value);

/// `stem` if no child of `map` is called that, or else the first of stem2, stem3, … that is free.
std::string unusedName(const Node& map, std::string_view stem);

}  // namespace streamscope
