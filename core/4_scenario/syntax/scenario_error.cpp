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

ScenarioError ScenarioError::inFile(std::string_view file) const {
  return {Place{std::string(file), place_.position, place_.step}, cause_};
}

ScenarioError ScenarioError::inStep(StepId step) const {
  return {Place{place_.file, place_.position, place_.step ? place_.step : step}, cause_};
}

}  // namespace streamscope
