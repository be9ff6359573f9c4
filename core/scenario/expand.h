#pragma once

#include <optional>

#include "core/scenario/program.h"
#include "core/scenario/scenario.h"
#include "core/scenario/source.h"

namespace streamscope {

/// Evaluates a scenario and unrolls its loops. Throws `ScenarioError` at the first mistake.
Program expand(const Scenario& scenario, const Choices& choices = {});

/// Parses, then expands.
Program expand(const ScenarioSource& source);

/// Like `expand`, but stops quietly after a few thousand steps, so it is quick enough to follow
/// every keystroke whatever the loops' lengths.
Program expandStart(const Scenario& scenario, const Choices& choices);

/// Like `expand`, but gives up, with none, once it has unrolled more than `mostSteps`.
std::optional<Program> expandWithin(const Scenario& scenario, const Choices& choices,
                                    std::size_t mostSteps);

}  // namespace streamscope
