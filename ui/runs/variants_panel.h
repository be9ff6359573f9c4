#pragma once

#include <map>

#include <QToolButton>

#include "ui/runs/tile_row.h"
#include "ui/workspace/workspace.h"

namespace streamscope {

/// All the scenario's variants on one time scale. Those whose question is still open stay covered.
class VariantsPanel : public TileRow {
  Q_OBJECT

 public:
  explicit VariantsPanel(Workspace& workspace);

 private:
  using Models = std::map<std::string, std::shared_ptr<const TimelineModel>>;

  void refresh();
  void present(const Models& models);

  Workspace& workspace_;
  QToolButton* uncover_;
  LatestJob job_;
};

}  // namespace streamscope
