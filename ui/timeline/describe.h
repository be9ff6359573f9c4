#pragma once

#include <QString>

#include "core/5_timeline/timeline_model.h"

// Rich text for tooltips and the details panel. Names from the trace are escaped.
namespace streamscope {

QString describeItem(const TimelineModel& model, const Item& item);

QString describeRange(const TimelineModel& model, TimeRange range);

/// The run as a whole: its work, its times and its GPU.
QString describeRun(const TimelineModel& model);

}  // namespace streamscope
