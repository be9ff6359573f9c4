// The part of TimelineView that answers the mouse and the keys.

#include <QApplication>
#include <QKeyEvent>
#include <QScrollBar>

#include "ui/timeline/timeline_view.h"

namespace streamscope {
namespace {

constexpr double kZoomPerNotch = 1.3;
constexpr double kPanPerPress = 0.15;  // Of the width.

}  // namespace

bool TimelineView::toggleGroupAt(QPointF point) {
  for (std::size_t group = 0; group < scene_.model->groups().size(); ++group) {
    if (scene_.layout.headingRect(group).contains(point) &&
        point.y() >= scene_.layout.plotArea().top()) {
      if (scene_.choice.collapsed.erase(group) == 0) {
        scene_.choice.collapsed.insert(group);
      }
      refresh();
      return true;
    }
  }
  return false;
}

std::optional<Item> TimelineView::itemAt(QPointF point) const {
  if (!scene_.layout.plotArea().contains(point.toPoint())) {
    return std::nullopt;
  }
  const std::optional<Item> item = scene_.drawList.itemAt(point);
  if (item && scene_.choice.filters()) {
    return scene_.model->locate(*item);
  }
  return item ? item : scene_.drawList.waiterAt(point, *scene_.model);
}

Nanos TimelineView::snappedTimeAt(QPointF point) const {
  const TimeRange extent = scene_.model->extent();
  return scene_.drawList.edgeNear(point, *scene_.model)
      .value_or(std::clamp(scene_.viewport.timeAt(point.x()), extent.start, extent.end));
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  hover(std::nullopt);
  const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
  if (event->modifiers().testFlag(Qt::ShiftModifier) ||
      std::abs(notches.x()) > std::abs(notches.y())) {
    pan(-(notches.x() + notches.y()) * kPanPerPress * scene_.viewport.width);
  } else if (event->position().x() < scene_.viewport.left) {  // Over the names, it scrolls them.
    QAbstractScrollArea::wheelEvent(event);
  } else {
    zoom(std::pow(kZoomPerNotch, notches.y()), event->position().x());
  }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) {
    return;
  }
  const bool onAxis = event->position().y() < scene_.layout.plotArea().top();
  const bool measuring = onAxis || event->modifiers().testFlag(Qt::ShiftModifier);
  drag_ = {event->position(), scene_.viewport.start, verticalScrollBar()->value(),
           measuring ? std::optional(snappedTimeAt(event->position())) : std::nullopt};
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  pointerX_ = event->position().x();
  if (!drag_) {
    hover(itemAt(event->position()));
    return;
  }
  const QPointF travel = event->position() - drag_->origin;
  drag_->moved = drag_->moved || travel.manhattanLength() >= QApplication::startDragDistance();
  if (!drag_->moved) {
    return;
  }
  const Drag drag = *drag_;
  hover(std::nullopt);
  if (drag.measuringFrom) {
    const Nanos time = snappedTimeAt(event->position());
    measure(TimeRange{std::min(*drag.measuringFrom, time), std::max(*drag.measuringFrom, time)});
  } else {
    viewport()->setCursor(Qt::ClosedHandCursor);
    verticalScrollBar()->setValue(drag.scroll - static_cast<int>(travel.y()));
    scene_.viewport.start = drag.startOfView;
    pan(-travel.x());
  }
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  viewport()->unsetCursor();
  if (const std::optional<Drag> drag = std::exchange(drag_, std::nullopt); drag && !drag->moved) {
    if (!viewport()->rect().contains(event->position().toPoint()) ||
        toggleGroupAt(event->position())) {
      return;
    }
    const std::optional<Item> item = itemAt(event->position());
    if (!item) {
      measure(std::nullopt);
    }
    choose(item);
  } else if (drag && drag->measuringFrom) {
    emit measured();
  }
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const std::optional<Item> item = itemAt(event->position())) {
    focusOn(scene_.model->timeOf(*item));
  } else if (!toggleGroupAt(event->position())) {
    showAll();
  }
}

/// Moves the selection by one of the keys , . [ ] B. With nothing selected, any picks the first
/// operation.
void TimelineView::step(int key) {
  const TimelineModel& model = *scene_.model;
  std::optional<Item> next;
  if (!scene_.selected) {
    next = model.find(model.trace().ops.empty() ? OpId() : OpId(0));
  } else if (key == Qt::Key_Comma || key == Qt::Key_Period) {
    next = model.neighbour(*scene_.selected, key == Qt::Key_Comma ? -1 : 1);
  } else if (key == Qt::Key_B) {
    next = model.blockerOf(*scene_.selected);
  } else {
    next = key == Qt::Key_BracketLeft ? model.upstream(*scene_.selected)
                                      : model.downstream(*scene_.selected);
  }
  goTo(next);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  if (!scene_.model || event->modifiers().testFlag(Qt::ControlModifier)) {
    return QAbstractScrollArea::keyPressEvent(event);
  }
  const Viewport& view = scene_.viewport;
  const double pivot = pointerX_.value_or(view.left + view.width / 2);
  const std::optional<TimeRange> selected =
      scene_.selected ? std::optional(scene_.model->timeOf(*scene_.selected)) : std::nullopt;
  switch (event->key()) {
    case Qt::Key_W:
    case Qt::Key_Plus:
      return zoom(kZoomPerNotch, pivot);
    case Qt::Key_S:
    case Qt::Key_Minus:
      return zoom(1 / kZoomPerNotch, pivot);
    case Qt::Key_A:
      return pan(-kPanPerPress * view.width);
    case Qt::Key_D:
      return pan(kPanPerPress * view.width);
    case Qt::Key_F:
      return focusOn(selected.value_or(scene_.measured.value_or(scene_.model->extent())));
    case Qt::Key_Home:
      return showAll();
    case Qt::Key_M:
      return measure(scene_.measured == selected ? std::nullopt : selected);
    case Qt::Key_Comma:
    case Qt::Key_Period:
    case Qt::Key_BracketLeft:
    case Qt::Key_BracketRight:
    case Qt::Key_B:
      return step(event->key());
    case Qt::Key_Escape:
      measure(std::nullopt);
      return choose(std::nullopt);
    case Qt::Key_Space:
      return emit playRequested();
    case Qt::Key_Slash:
      return emit searchRequested();
    case Qt::Key_Question:
      return emit helpRequested();
    default:
      return QAbstractScrollArea::keyPressEvent(event);
  }
}

}  // namespace streamscope
