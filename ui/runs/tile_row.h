#pragma once

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/runs/run_tile.h"
#include "ui/workspace/run_sources.h"

namespace streamscope {

/// Runs side by side, each over a line of buttons, under a remark.
class TileRow : public QWidget {
  Q_OBJECT

 signals:
  void comparisonRequested(const streamscope::RunSource& other);

 protected:
  TileRow();

  /// Takes away the tiles. The one that had the keyboard's focus passes it to its successor.
  void clear(const QString& remark);
  /// Takes over the widgets. The tile of the run that is on the timeline `isShown`.
  void add(RunTile* tile, bool isShown, const QList<QWidget*>& buttons);
  /// Asks for a comparison with `model`. Its object name is `name`, after "compare-".
  QToolButton* compareButton(const QString& name,
                             const std::shared_ptr<const TimelineModel>& model);
  [[nodiscard]] QHBoxLayout& heading() const { return *heading_; }

 private:
  QLabel* remark_;
  QHBoxLayout* heading_;
  QHBoxLayout* row_;
  QString focused_;  ///< A tile's object name.
};

}  // namespace streamscope
