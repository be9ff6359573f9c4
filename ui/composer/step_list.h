#pragma once

#include <map>
#include <vector>

#include <QTreeWidget>

#include "ui/composer/step_drag.h"

namespace streamscope {

/// The steps as a tree, from which they can be dragged and between which they can be dropped.
class StepList : public QTreeWidget, public DropSite {
  Q_OBJECT

 public:
  StepList(Document& document, StepDrag& drag);

  /// Shows the document's steps.
  void present();
  /// Gives a mark and a tooltip to those that have a problem.
  void mark(const std::map<StepId, QString>& problems);

  /// The stream that a step uses if it names none. Empty if it then uses none.
  [[nodiscard]] QString impliedStreamOf(StepId step) const;

  /// In the order written.
  [[nodiscard]] std::vector<StepId> selected() const;
  /// With no signal. Ids that it does not show are passed over.
  void setSelected(const std::vector<StepId>& steps);

  [[nodiscard]] QWidget& dropArea() const override { return *viewport(); }
  std::optional<Drop> offer(const Cargo& cargo, std::optional<QPoint> point) override;
  void withdraw() override { caret_->hide(); }

 private:
  class Item;
  struct Row {
    Item* item = nullptr;
    StepId step;
    StepKind kind = StepKind::Kernel;
    std::size_t inside = 0;  ///< The steps right inside it.
    QString problem;
  };

  void addRows(const std::vector<Step>& steps, QTreeWidgetItem& parent);
  /// Moves the caret there too.
  Place placeAt(QPoint point);

  Document& document_;
  std::shared_ptr<const Scenario> shown_;  ///< The items point into it.
  std::vector<Row> rows_;                  ///< In the order written.
  QWidget* caret_;
};

}  // namespace streamscope
