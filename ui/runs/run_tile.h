#pragma once

#include <memory>

#include <QAbstractButton>

#include "core/5_timeline/timeline_model.h"

namespace streamscope {

/// A button that shows a run in miniature, with its wall time and where that comes from.
class RunTile : public QAbstractButton {
 public:
  /// With no `model` it shows `cover` in its place. Its width spans `length`.
  RunTile(const QString& title, std::shared_ptr<const TimelineModel> model, Nanos length,
          QString cover = {});

  [[nodiscard]] QSize sizeHint() const override { return {230, 150}; }
  [[nodiscard]] QSize minimumSizeHint() const override { return {190, 96}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::shared_ptr<const TimelineModel> model_;
  Nanos length_;
  QString cover_;
};

}  // namespace streamscope
