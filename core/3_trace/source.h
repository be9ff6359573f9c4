#pragma once

#include <string>
#include <vector>

namespace streamscope {

/// What turns a scenario into one particular run.
struct Choices {
  std::string variant;                 ///< Empty for the first, if there are any.
  std::vector<std::string> overrides;  ///< "parameter=value"; these win over the variant's.

  bool operator==(const Choices&) const = default;
};

/// A scenario as it is sent to the worker and kept in a trace.
struct ScenarioSource {
  std::string name;  ///< Its file's, for messages.
  std::string text;
  Choices choices;

  bool operator==(const ScenarioSource&) const = default;
};

}  // namespace streamscope
