#include "ui/runs/tile_row.h"

#include <QApplication>

#include "ui/common/widgets.h"

namespace streamscope {

TileRow::TileRow()
    : remark_(faintLabel({})), heading_(tightLayout<QHBoxLayout>()), row_(new QHBoxLayout) {
  auto* tiles = new QWidget;
  tiles->setLayout(row_);
  row_->setContentsMargins({});
  row_->addStretch();
  heading_->addWidget(remark_, 1);
  auto* layout = tightLayout<QVBoxLayout>(this);
  layout->setContentsMargins(10, 4, 10, 2);
  layout->addLayout(heading_);
  layout->addWidget(scrollArea(tiles), 1);
}

void TileRow::clear(const QString& remark) {
  remark_->setText(remark);
  const QWidget* focus = QApplication::focusWidget();
  focused_ = isAncestorOf(focus) ? focus->objectName() : QString();
  while (row_->count() > 1) {
    const std::unique_ptr<QLayoutItem> item(row_->takeAt(0));
    item->widget()->hide();
    item->widget()->deleteLater();  // One of its buttons may be what led here.
  }
}

void TileRow::add(RunTile* tile, bool isShown, const QList<QWidget*>& buttons) {
  constexpr int kWidestTile = 340;
  tile->setCheckable(isShown);
  tile->setChecked(isShown);
  tile->setAutoExclusive(true);  // So that a click does not uncheck it.
  auto* column = new QWidget;
  column->setMaximumWidth(kWidestTile);
  auto* layout = tightLayout<QVBoxLayout>(column, 0);
  layout->addWidget(tile, 1);
  auto* line = tightLayout<QHBoxLayout>();
  layout->addLayout(line);
  for (QWidget* button : buttons) {
    line->addWidget(button);
  }
  line->addStretch();
  row_->insertWidget(row_->count() - 1, column, 100);
  column->show();
  if (tile->objectName() == focused_) {
    tile->setFocus();
  }
}

QToolButton* TileRow::compareButton(const QString& name,
                                    const std::shared_ptr<const TimelineModel>& model) {
  const auto request = [this, model] { emit comparisonRequested(runInMemory(model->run())); };
  return flatButton("compare-" + name, tr("Compare"), request, "compare");
}

}  // namespace streamscope
