#pragma once

#include <span>
#include <vector>

#include <QString>

#include "core/4_scenario/check/problem.h"
#include "core/5_timeline/timeline_model.h"

namespace streamscope {

/// Something that the check found, and what it is between.
struct Flaw {
  std::vector<Item> items;
  QString message;
};

/// For the first few of the problems of the model's scenario.
std::vector<Flaw> flawsOf(const TimelineModel& model, std::span<const Problem> problems);

}  // namespace streamscope
