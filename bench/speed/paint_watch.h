#pragma once

#include <QAbstractEventDispatcher>

#include "tests/window_driver/window_driver.h"

namespace streamscope::bench {

class PaintWatch : public QObject {
 public:
  explicit PaintWatch(test::WindowDriver& ui) : workspace_(ui.window.workspace()) {
    for (QWidget* part : ui.timeline().viewport()->findChildren<QWidget*>()) {
      part->installEventFilter(this);
    }
  }

  /// Does something that leads to another timeline, and returns once that has been painted.
  void follow(const std::function<void()>& act) {
    before_ = workspace_.runs.timeline();
    painted_ = false;
    act();
    while (!painted_) {
      QAbstractEventDispatcher::instance()->processEvents(QEventLoop::WaitForMoreEvents);
    }
  }

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    painted_ =
        painted_ || (event->type() == QEvent::Paint && workspace_.runs.timeline() != before_);
    return false;
  }

  Workspace& workspace_;
  std::shared_ptr<const TimelineModel> before_;
  bool painted_ = false;
};

}  // namespace streamscope::bench
