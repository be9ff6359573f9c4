#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "core/1_base/error.h"
#include "core/3_trace/step_id.h"
#include "core/4_scenario/syntax/node.h"

namespace streamscope {

/// A mistake in a scenario. `what()` reads "FILE:LINE:COLUMN: cause".
class ScenarioError : public Error {
 public:
  struct Place {
    std::string file;
    SourcePosition position;
    StepId step;        ///< The step at fault, if it is one.
    std::string field;  ///< The name of the field at fault, if it is one.
    /// The stream or the buffer at fault: the name of its form, and its own name.
    std::pair<std::string, std::string> declaration;
  };

  ScenarioError(SourcePosition position, const std::string& cause)
      : ScenarioError(Place{.position = position}, cause) {}
  template <class First, class... Rest>
  ScenarioError(SourcePosition position, fmt::format_string<const First&, const Rest&...> format,
                const First& first, const Rest&... rest)
      : ScenarioError(position, fmt::format(format, first, rest...)) {}
  ScenarioError(Place place, const std::string& cause);
  /// Its cause reads "field: problem".
  static ScenarioError ofField(SourcePosition position, std::string_view field,
                               std::string_view problem);

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

  /// The same error, with what its thrower did not know. An inner step stays named.
  [[nodiscard]] ScenarioError inFile(std::string_view file) const;
  [[nodiscard]] ScenarioError inStep(StepId step) const;

 private:
  Place place_;
  std::string cause_;
};

}  // namespace streamscope
