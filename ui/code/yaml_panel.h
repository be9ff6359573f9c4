#pragma once

#include <optional>

#include <QTimer>

#include "ui/code/code_view.h"
#include "ui/common/banner.h"
#include "ui/workspace/document.h"

namespace streamscope {

/// The scenario's text, to read and to edit, in step with the selection. Text that cannot be read
/// stays as it was typed, with the reason under it.
class YamlPanel : public QWidget {
  Q_OBJECT

 public:
  explicit YamlPanel(Document& document);

 private:
  void refresh();
  void markCurrent();
  /// Parses the text, the first time that it is asked after a change.
  const std::vector<CodeView::Lines>& lines();

  Document& document_;
  CodeView* view_;
  Banner* error_;
  std::optional<std::vector<CodeView::Lines>> lines_;
  bool reveals_ = false;  ///< The step was chosen elsewhere, and has yet to be brought into view.
  QTimer pause_;          ///< Keeps parsing out of the way of a stream of edits.
};

}  // namespace streamscope
