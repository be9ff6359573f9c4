#pragma once

#include <QWidget>

#include "ui/composer/step_drag.h"

namespace streamscope {

/// Every kind of step, to click or to drag; the rarer ones folded away. A button's object name is
/// its kind's, after "new-".
class StepPalette : public QWidget {
  Q_OBJECT

 public:
  explicit StepPalette(StepDrag& drag);

 signals:
  void clicked(streamscope::StepKind kind);
};

}  // namespace streamscope
