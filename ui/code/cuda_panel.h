#pragma once

#include "ui/code/code_view.h"
#include "ui/common/banner.h"
#include "ui/workspace/document.h"
#include "ui/workspace/latest_job.h"

namespace streamscope {

/// The CUDA program that the scenario exports to, in step with the edits and the selection.
class CudaPanel : public QWidget {
  Q_OBJECT

 public:
  explicit CudaPanel(Document& document);

 private:
  void refresh();
  void markCurrent(bool reveal);

  Document& document_;
  CodeView* view_;
  Banner* remark_;
  std::vector<CodeView::Lines> lines_;
  int serial_ = 0;  ///< Of the document that it shows.
  LatestJob job_;
};

}  // namespace streamscope
