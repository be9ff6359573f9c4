#include "core/4_scenario/syntax/scenario_error.h"

#include <fmt/core.h>

namespace streamscope {
namespace {

std::string message(const ScenarioError::Place& place, const std::string& cause) {
  std::string where = place.file.empty() ? "" : place.file + ":";
  if (place.position.line > 0) {
    where += fmt::format("{}:{}:", place.position.line, place.position.column);
  }
  return where.empty() ? cause : where + " " + cause;
}

}  // namespace

ScenarioError::ScenarioError(Place place, const std::string& cause)
    : Error(Fault::BadInput, message(place, cause)), place_(std::move(place)), cause_(cause) {}

ScenarioError ScenarioError::ofField(SourcePosition position, std::string_view field,
                                     std::string_view problem) {
  return {Place{.position = position, .field = std::string(field)},
          fmt::format("{}{}{}", field, field.empty() ? "" : ": ", problem)};
}

ScenarioError ScenarioError::inFile(std::string_view file) const {
  Place place = place_;
  place.file = file;
  return {std::move(place), cause_};
}

ScenarioError ScenarioError::inStep(StepId step) const {
  Place place = place_;
  place.step = place.step ? place.step : step;
  return {std::move(place), cause_};
}

}  // namespace streamscope
