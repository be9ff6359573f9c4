#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>

#include "ui/timeline/timeline_view.h"
#include "ui/workspace/latest_job.h"

namespace streamscope {

/// Finds operations, calls and ranges in a timeline by name, goes through them, and filters by
/// them.
class SearchBar : public QWidget {
  Q_OBJECT

 public:
  explicit SearchBar(TimelineView& timeline);

  /// Shows it, and gives it the keyboard.
  void begin();
  /// Finds just the operations whose full name is `name`, until the user edits `caption`.
  void searchForOperations(std::string_view name, const QString& caption);
  /// For when the timeline has another model. A program's always has the bar.
  void followModel();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void search();
  void present(std::shared_ptr<const Matches> matches);
  void step(int direction);
  void end();
  [[nodiscard]] bool showsProgram() const;

  TimelineView& timeline_;
  QLineEdit* words_;
  QLabel* count_;
  QCheckBox* only_;
  std::optional<std::string> exactName_;
  int stepDue_ = 0;  ///< It was asked for while the search was still going on.
  LatestJob job_;
};

}  // namespace streamscope
