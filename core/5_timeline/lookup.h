#pragma once

#include <optional>
#include <string_view>

#include "core/5_timeline/timeline_model.h"

namespace streamscope {

/// What a lesson's link "op:LABEL" points to: the first operation with that label, or else the
/// first record, wait or call. `name#n` is the nth. Throws `Error` if the trace's scenario is
/// wrong.
std::optional<Item> findLabelled(const TimelineModel& model, std::string_view reference);

/// What a call issued, or else the call itself.
std::optional<Item> workOf(const TimelineModel& model, CallId call);

}  // namespace streamscope
