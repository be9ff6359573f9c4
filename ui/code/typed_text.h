#pragma once

#include "ui/code/code_view.h"
#include "ui/workspace/background_job.h"
#include "ui/workspace/document.h"

namespace streamscope {

/// A scenario with more bytes than this takes too long to parse between two keys.
inline constexpr std::size_t kLongText = 50'000;

/// Gives the document what is typed in a view. A long text is parsed in the background, so the view
/// can be ahead of the document. It catches up before the user can do anything other than type.
class TypedText : public QObject {
  Q_OBJECT

 public:
  TypedText(Document& document, CodeView& view);

  [[nodiscard]] bool isAhead() const { return isAhead_; }

 private:
  void follow();
  void readInBackground();
  void setAhead(bool isAhead);
  void apply(Document::Reading reading, int line);
  bool eventFilter(QObject* watched, QEvent* event) override;

  Document& document_;
  CodeView& view_;
  int line_ = 0;  ///< Of the last key.
  bool isAhead_ = false;
  bool isReadingWanted_ = false;
  BackgroundJob job_;
};

}  // namespace streamscope
