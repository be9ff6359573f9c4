#pragma once

#include <QPainter>

#include "core/5_timeline/timeline_model.h"
#include "ui/common/theme.h"

namespace streamscope {

/// A timeline with no words: the host's threads as thin lanes, above the GPU's work. `rect` spans
/// `length` from the trace's start. Its cost goes by the pixel.
void paintMiniature(QPainter& painter, const QRectF& rect, const TimelineModel& model, Nanos length,
                    const Theme& theme);

}  // namespace streamscope
