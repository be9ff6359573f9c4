#pragma once

#include <QPainter>

#include "core/5_timeline/timeline_model.h"
#include "core/5_timeline/view_options.h"
#include "ui/common/theme.h"

namespace streamscope {

/// How many lines the legend needs in a picture of this width.
int legendLines(const TimelineModel& model, ViewOptions options, int width);

void paintLegend(QPainter& painter, const TimelineModel& model, ViewOptions options,
                 const Theme& theme, int top, int width);

/// A record is a solid diamond, and a wait a hollow one.
void paintMarkSymbol(QPainter& painter, QPointF centre, MarkKind kind, const Theme& theme,
                     double scale = 1);

/// Stripes on a tint. They are lines, since Qt's SVG writer drops a pattern brush.
void paintHatched(QPainter& painter, const QRectF& rect, const QColor& colour, const Theme& theme);

}  // namespace streamscope
