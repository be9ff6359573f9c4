#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/4_scenario/check/problem.h"
#include "core/5_timeline/timeline_model.h"

namespace streamscope {

inline constexpr std::size_t kMostFlaws = 20;

/// Something that the check found, and what it is between.
struct Flaw {
  std::vector<Item> items;  ///< Those that the model has.
  std::string message;
};

Flaw flawOf(const TimelineModel& model, const Problem& problem);
Flaw flawOf(const TimelineModel& model, const ReportedRace& race);

/// For the first few of the problems of the model's scenario, or of the races of its program.
std::vector<Flaw> flawsOf(const TimelineModel& model, std::span<const Problem> problems = {});

/// From the start of its first item to the end of its last, or all of the trace if it has none.
TimeRange timeOf(const TimelineModel& model, const Flaw& flaw);

}  // namespace streamscope
