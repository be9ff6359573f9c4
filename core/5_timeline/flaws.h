#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/4_scenario/check/problem.h"
#include "core/5_timeline/timeline_model.h"

namespace streamscope {

/// Something that the check found, and what it is between.
struct Flaw {
  std::vector<Item> items;
  std::string message;
};

/// For the first few of the problems of the model's scenario.
std::vector<Flaw> flawsOf(const TimelineModel& model, std::span<const Problem> problems);

/// From the start of its first item to the end of its last, or all of the trace if it has none.
TimeRange timeOf(const TimelineModel& model, const Flaw& flaw);

/// Of a checked program. Its items are those that the model has.
Flaw flawOf(const TimelineModel& model, const ReportedRace& race);
/// For the first few of its races. None while the model has no analysis.
std::vector<Flaw> flawsOfRaces(const TimelineModel& model);

}  // namespace streamscope
