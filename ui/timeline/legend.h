#pragma once

#include <QPainter>

#include "ui/theme.h"
#include "ui/timeline/timeline_model.h"

namespace streamscope {

/// How many lines the legend needs in a picture of this width.
int legendLines(const TimelineModel& model, int width);

void paintLegend(QPainter& painter, const TimelineModel& model, const Theme& theme, int top,
                 int width);

/// A record is a solid diamond, and a wait a hollow one.
void paintMarkSymbol(QPainter& painter, QPointF centre, MarkKind kind, const Theme& theme);

}  // namespace streamscope
