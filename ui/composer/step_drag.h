#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include <QLabel>
#include <QMouseEvent>
#include <QPointer>

#include "core/4_scenario/document/edit.h"
#include "ui/workspace/workspace.h"

namespace streamscope {

/// What is being dragged: a new step from the palette, or steps that the scenario has.
struct Cargo {
  std::optional<StepKind> fresh;
  std::vector<StepId> steps;
  std::optional<Item> item;  ///< If it was picked up on the timeline.
};

/// What letting go would do.
struct Drop {
  QString description;
  /// Returns the step to select. May throw `Error`.
  std::function<StepId(Scenario&)> apply;
};

/// A view that takes drops.
class DropSite {
 public:
  virtual ~DropSite() = default;

  [[nodiscard]] virtual QWidget& dropArea() const = 0;
  /// Says what a drop at that point of the area would do, and shows it. While the pointer is
  /// elsewhere there is no point, and it may show where drops are welcome.
  virtual std::optional<Drop> offer(const Cargo& cargo, std::optional<QPoint> point) = 0;
  /// The drag is over.
  virtual void withdraw() = 0;
};

/// Carries steps between the palette, the list and the timeline, with a label that says what a drop
/// would do. Esc cancels. They never leave the window, so it follows the mouse itself, where
/// `QDrag` would hand the pointer to the desktop.
class StepDrag : public QObject {
  Q_OBJECT

 public:
  StepDrag(Workspace& workspace, QObject* parent) : QObject(parent), workspace_(workspace) {}

  void addSite(DropSite& site) { sites_.push_back(&site); }
  /// `pickUp` says what a press takes hold of, if anything. A drag begins if the mouse then moves
  /// far enough; if it does not, `source` gets its click.
  void addSource(QWidget& source, std::function<std::optional<Cargo>(const QMouseEvent&)> pickUp);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void follow(QWidget& source, QPoint global);
  void finish(bool dropping);

  Workspace& workspace_;
  std::vector<DropSite*> sites_;
  std::map<const QObject*, std::function<std::optional<Cargo>(const QMouseEvent&)>> sources_;
  std::optional<Cargo> cargo_;
  QPoint pressedAt_;
  QPointer<QLabel> label_;  ///< Null until the drag has begun.
  std::optional<Drop> drop_;
};

}  // namespace streamscope
