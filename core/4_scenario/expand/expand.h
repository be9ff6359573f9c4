#pragma once

#include <optional>

#include "core/3_trace/source.h"
#include "core/4_scenario/document/scenario.h"
#include "core/4_scenario/program/program.h"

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
