#pragma once

#include <functional>

#include <QAction>
#include <QLabel>

#include "ui/timeline/iteration_strip.h"
#include "ui/timeline/timeline_view.h"

namespace streamscope {

/// The verdict on a timeline's main loop, and the ways from one iteration to another. It is hidden
/// while the timeline has no loop.
class LoopBar : public QWidget {
  Q_OBJECT

 public:
  explicit LoopBar(TimelineView& timeline);

  /// Each goes to an iteration.
  [[nodiscard]] const QList<QAction*>& commands() const { return commands_; }

 private:
  [[nodiscard]] const Loop& loop() const { return *timeline_.scene().model->analysis().loop; }
  void addCommand(const QString& name, const QString& title, QKeyCombination keys,
                  const std::function<void()>& act);
  void follow();
  void step(int direction);

  TimelineView& timeline_;
  QLabel* verdict_;
  IterationStrip* strip_;
  QList<QAction*> commands_;
};

}  // namespace streamscope
