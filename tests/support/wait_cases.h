#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "core/3_trace/source.h"
#include "core/4_analysis/analysis.h"

// Small scenarios that are tested in the simulator and on a GPU alike.
namespace streamscope::test {

/// Its parameter `on` brings the fault about; without it, the scenario is a near miss.
struct WaitCase {
  std::string name;  ///< Of the cause that holds 'victim', or of the finding.
  std::string text;

  [[nodiscard]] ScenarioSource source(bool on) const;
  friend void PrintTo(const WaitCase& each, std::ostream* out) { *out << each.name; }  // NOLINT
};

/// One for each cause that an operation can have, but `unknown`.
std::vector<WaitCase> causeCases();
/// One for each finding.
std::vector<WaitCase> findingCases();

struct FixCase {
  std::string name;
  std::string title;  ///< Of a fix that must be offered.
  ScenarioSource source;
  friend void PrintTo(const FixCase& each, std::ostream* out) { *out << each.name; }  // NOLINT
};
/// One or more for each kind of edit.
std::vector<FixCase> fixCases();

/// Empty if the case's cause holds 'victim' in `on`, and that wait is gone in `off`.
std::string whyNotRemoved(const WaitCase& each, const AnalysedTrace& on, const AnalysedTrace& off);

/// The first operation with that label. Throws if there is none.
OpId idOf(const Trace& trace, std::string_view label);

/// For naming the instances of a parameterised test.
inline constexpr auto kByName = [](const auto& info) { return info.param.name; };

}  // namespace streamscope::test
