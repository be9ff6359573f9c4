#pragma once

#include <functional>
#include <string>

#include "core/6_experiment/lessons/lessons.h"
#include "core/7_session/run/backend.h"

namespace streamscope::test {

/// Visits every variant of every lesson.
void forEachVariant(const std::function<void(const Lesson&, const ScenarioSource&)>& visit);

/// Runs a variant once, and returns each of its expectations that did not hold, with the reason.
/// One that expects a deadlock must really hang.
std::string unmetExpectations(const ScenarioSource& source, RunTarget target,
                              const RunControls& controls = {});

}  // namespace streamscope::test
