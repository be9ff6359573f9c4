#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/5_timeline/timeline_model.h"
#include "core/5_timeline/view_options.h"

// The words around a timeline.
namespace streamscope {

struct LegendEntry {
  struct OnPath {};
  using Symbol = std::variant<Category, MarkKind, Cause, OnPath>;

  Symbol symbol;
  std::string text;
};

/// Only what the timeline shows.
std::vector<LegendEntry> legendOf(const TimelineModel& model, ViewOptions options);

/// What stands beside a lane's name: its owner if there are several, or what a thread's ranges are
/// if there is no second line to say so.
std::string_view tagOf(const TimelineModel& model, const Lane& lane, bool hasTwoLines);

}  // namespace streamscope
