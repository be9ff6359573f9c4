#include "ui/analysis/range_note.h"

#include "ui/common/icons.h"
#include "ui/common/qt_text.h"

namespace streamscope {

RangeNote::RangeNote(TimelineView& timeline) : timeline_(timeline) {
  setObjectName("range-note");
  setIcon(streamscope::icon("close"));
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  setToolTip(tr("The tables keep to the measured range. Click to clear it."));
  connect(this, &QToolButton::clicked, this, [this] { timeline_.measure(std::nullopt); });
  connect(&timeline, &TimelineView::measured, this, &RangeNote::follow);
  hide();
}

void RangeNote::follow() {
  const std::optional<TimeRange>& range = timeline_.scene().measured;
  setText(range ? tr("Only the measured %1").arg(toQt(formatDuration(range->duration()))) : "");
  setVisible(range.has_value());
}

}  // namespace streamscope
