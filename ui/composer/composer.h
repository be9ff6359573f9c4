#pragma once

#include <QTabWidget>
#include <QWidget>

#include "ui/banner.h"
#include "ui/composer/steps_page.h"

namespace streamscope {

/// The pages on which a scenario is put together, over a line that names its first mistake.
class Composer : public QWidget {
  Q_OBJECT

 public:
  explicit Composer(Document& document);

  [[nodiscard]] StepsPage& steps() const { return *steps_; }
  /// Selects a step, or none, and brings its page forward.
  void showStep(StepId step);

  [[nodiscard]] QSize sizeHint() const override { return {370, 600}; }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void showProblem();

  Document& document_;
  QTabWidget* tabs_;
  StepsPage* steps_;
  Banner* problem_;
};

}  // namespace streamscope
