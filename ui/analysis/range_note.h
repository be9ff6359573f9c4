#pragma once

#include <QToolButton>

#include "ui/timeline/timeline_view.h"

namespace streamscope {

/// Says that the tables keep to a timeline's measured range. A click clears the range.
class RangeNote : public QToolButton {
  Q_OBJECT

 public:
  explicit RangeNote(TimelineView& timeline);

  /// Call it when the timeline has changed its trace, which drops the range without a signal.
  void follow();

 private:
  TimelineView& timeline_;
};

}  // namespace streamscope
