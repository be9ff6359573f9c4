#pragma once

#include <QIcon>
#include <QString>

#include "core/4_scenario/document/scenario.h"

namespace streamscope {

/// In the colour that its work has on the timeline, where it has only one.
const QIcon& iconOf(StepKind kind);

/// "copy  h → d", "kernel  work, 1ms".
QString summaryOf(const Step& step);

/// "work", or "kernel" if it has no name of its own.
QString shortNameOf(const Step& step);

/// The short name of a single step, or "3 steps".
QString nameOfSteps(const Scenario& scenario, std::span<const StepId> ids);

}  // namespace streamscope
