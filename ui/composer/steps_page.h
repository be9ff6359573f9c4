#pragma once

#include <optional>
#include <vector>

#include "ui/composer/field_form.h"
#include "ui/composer/list_page.h"
#include "ui/composer/step_list.h"

namespace streamscope {

/// Adds, edits, reorders, copies and deletes steps, one or several at a time.
class StepsPage : public ListPage {
  Q_OBJECT

 public:
  StepsPage(Workspace& workspace, StepDrag& drag);

 private:
  [[nodiscard]] std::vector<Step> selection() const {
    return outermostSteps(document_.scenario(), selected_);
  }

  void addCommands();
  void markProblems();
  void refresh();
  void showForm();
  void select(std::vector<StepId> steps);

  void add(StepKind kind);
  void insertAfterSelection(const QString& description, const std::vector<Step>& steps);
  void move(Direction direction);
  void link();
  void copy();
  void paste();
  void remove();

  Workspace& workspace_;
  Document& document_;
  StepList& steps_;
  std::vector<StepId> selected_;  ///< In the order written.
  std::optional<std::vector<StepId>> inForm_;
  FieldForm* form_ = nullptr;
  QList<QAction*> needingStep_;
  QAction* link_ = nullptr;
};

}  // namespace streamscope
