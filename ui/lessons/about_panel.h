#pragma once

#include "ui/composer/document.h"
#include "ui/text_panel.h"

namespace streamscope {

/// What a scenario says of itself. For a lesson, the question too, and after a run its answer.
class AboutPanel : public TextPanel {
  Q_OBJECT

 public:
  AboutPanel();

  void present(const Document& document, bool hasRun);

 private:
  QString shown_;
};

}  // namespace streamscope
