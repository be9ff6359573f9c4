#pragma once

#include "ui/composer/step_drag.h"

// What a drop on the timeline does to the scenario.
namespace streamscope {

/// The steps of the items on each side of a point in a lane.
struct Neighbours {
  StepId before;
  StepId after;
};

bool needsStream(const Cargo& cargo);

/// With no stream, on the host.
Drop addBetween(const Document& document, StepKind kind, const std::string& stream,
                const Neighbours& gap);

/// None if that would change nothing.
std::optional<Drop> moveBetween(const Document& document, const Cargo& cargo,
                                const std::string& stream, bool staysInLane, const Neighbours& gap);

/// Into a stream that has no lane; with no name, a new one.
Drop intoStream(const Document& document, const Cargo& cargo, const QString& stream);

}  // namespace streamscope
