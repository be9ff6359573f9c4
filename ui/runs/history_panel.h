#pragma once

#include "ui/runs/tile_row.h"
#include "ui/workspace/workspace.h"

namespace streamscope {

/// The runs so far, to go back to and to compare with.
class HistoryPanel : public TileRow {
  Q_OBJECT

 public:
  explicit HistoryPanel(Workspace& workspace);

 private:
  void refresh();
  void restore(const ShownRun& run);

  Workspace& workspace_;
};

}  // namespace streamscope
