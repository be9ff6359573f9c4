#pragma once

#include <vector>

#include "core/scenario/edit.h"
#include "ui/composer/field_form.h"
#include "ui/composer/list_page.h"

namespace streamscope {

/// Adds, edits, reorders and deletes steps.
class StepsPage : public ListPage {
  Q_OBJECT

 public:
  explicit StepsPage(Document& document);

  [[nodiscard]] StepId current() const { return current_; }
  void setCurrent(StepId step);

 signals:
  /// By the user, not by `setCurrent`.
  void stepChosen(streamscope::StepId step);

 private:
  void refresh();
  void addRows(const std::vector<Step>& steps, QTreeWidgetItem& parent);
  void showForm();
  void choose(StepId step);
  void add(StepKind kind);
  void duplicate();
  void move(Direction direction);
  void remove();

  Document& document_;
  StepId current_;
  StepId inForm_;
  FieldForm* form_ = nullptr;
  QList<QAction*> needingStep_;
};

}  // namespace streamscope
