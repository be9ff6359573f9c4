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

}  // namespace streamscope
