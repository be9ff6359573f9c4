#pragma once

#include "ui/composer/drop_edits.h"
#include "ui/timeline/timeline_view.h"

namespace streamscope {

/// Lets steps be composed on the timeline. A step that is dropped in a stream's lane joins that
/// stream there, and an operation that is dropped on the middle of another makes it wait, through
/// an event. It is the transparent sheet on which those drops are shown.
class TimelineDrops : public QWidget, public DropSite {
  Q_OBJECT

 public:
  TimelineDrops(Workspace& workspace, TimelineView& timeline, StepDrag& drag);

  [[nodiscard]] QWidget& dropArea() const override { return *timeline_.viewport(); }
  std::optional<Drop> offer(const Cargo& cargo, std::optional<QPoint> point) override;
  void withdraw() override { hide(); }

  /// During a drag, where the stream with no lane of that name is; with no name, a new stream.
  [[nodiscard]] QRect chipOf(const QString& stream) const;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Gap : Neighbours {
    double x = 0;
  };

  /// Whether what it shows can be taken for the scenario as it stands.
  [[nodiscard]] bool isEditable() const;
  [[nodiscard]] std::optional<Cargo> pickUp(QPointF point) const;
  [[nodiscard]] Gap gapAt(std::size_t lane, double x) const;
  void layOutChips(const Cargo& cargo);

  std::optional<Drop> offerLink(const Item& from, QPoint point);
  std::optional<Drop> offerLane(const Cargo& cargo, std::size_t lane, QPoint point);

  Workspace& workspace_;
  TimelineView& timeline_;
  std::vector<std::pair<QString, QRect>> chips_;
  QString unnamedChip_;  ///< What the one with no name says.
  QRectF target_;
  std::optional<QLineF> caret_;
  std::optional<QLineF> arrow_;
};

}  // namespace streamscope
