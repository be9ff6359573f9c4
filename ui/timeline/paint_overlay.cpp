#include <algorithm>

#include "ui/common/qt_text.h"
#include "ui/timeline/scene.h"

namespace streamscope {
namespace {

QRectF rectIn(const Scene& scene, const Item& item) {
  return rectOf(item, *scene.model, scene.layout, scene.viewport);
}

void outline(QPainter& painter, const QRectF& rect, const QPen& pen) {
  if (rect.height() > 0) {  // Or else its lane is hidden.
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(rect.adjusted(-1, -1, 0, 1), 3, 3);
  }
}

/// A rule under all that the selected step did.
void paintHighlight(QPainter& painter, const Scene& scene) {
  const DrawList list =
      buildDrawList(*scene.model, scene.highlighted, scene.layout, scene.viewport);
  const auto underline = [&](const QRectF& rect) {
    painter.fillRect(QRectF(rect.left(), rect.bottom() + 3, std::max(rect.width() - 1, 2.0), 3),
                     scene.theme->text);
  };
  for (const DrawList::Bar& bar : list.bars) {
    underline(bar.rect);
  }
  for (const DrawList::Symbol& symbol : list.symbols) {
    underline(rectIn(scene, symbol.item));
  }
}

/// With a line from the call that issued it, and an arrow from each thing that held it.
void paintSelection(QPainter& painter, const Scene& scene, const Item& item) {
  outline(painter, rectIn(scene, item), QPen(scene.theme->text, 2));
  const std::optional<Item> call = scene.model->find(scene.model->callOf(item));
  const auto isInView = [&](const Item& end) {
    return scene.viewport.range().touches(scene.model->timeOf(end));
  };
  if (call && item.kind != ItemKind::Call && call->lane != item.lane &&
      !scene.layout.isHidden(call->lane) && (isInView(item) || isInView(*call))) {
    const QRectF from = rectIn(scene, *call);
    outline(painter, from, QPen(scene.theme->text, 1));
    painter.setPen(QPen(scene.theme->text, 1, Qt::DashLine));
    painter.drawLine(from.bottomLeft(), rectIn(scene, item).topLeft());
  }
  if (item.kind == ItemKind::Mark) {
    if (const auto arrow = arrowOf(MarkId(item.id), *scene.model, scene.layout, scene.viewport)) {
      paintArrow(painter, *arrow, scene.theme->text);
    }
  }
  for (const Wait& wait : scene.model->waitsOf(item)) {
    const std::optional<QLineF> tie = tieOf(wait, item, *scene.model, scene.layout, scene.viewport);
    if (tie && scene.options.waits) {
      outline(painter, rectIn(scene, *scene.model->blockerOf(wait)),
              QPen(scene.theme->colourOf(wait.cause), 2));
      if (tie->dy() != 0) {
        paintArrow(painter, *tie, scene.theme->text);
      }
    }
  }
}

void paintMeasurement(QPainter& painter, const Scene& scene, TimeRange time) {
  const QRectF plot = scene.layout.plotArea();
  const auto x = [&](Nanos instant) {
    return std::clamp(scene.viewport.xOf(instant), plot.left(), plot.right());
  };
  const QRectF band(QPointF(x(time.start), plot.top()), QPointF(x(time.end), plot.bottom()));
  if (!scene.viewport.range().touches(time)) {
    return;
  }
  painter.fillRect(band, translucent(scene.theme->accent, 0.1F));
  painter.setPen(QPen(scene.theme->accent, 1));
  painter.drawLine(band.topLeft(), band.bottomLeft());
  painter.drawLine(band.topRight(), band.bottomRight());

  const QString text = toQt(formatDuration(time.duration()));
  const QFont font = timelineFont(12, QFont::DemiBold);
  QRectF pill(0, plot.bottom() - 22, QFontMetricsF(font).horizontalAdvance(text) + 16, 20);
  pill.moveLeft(std::max(
      std::min(band.center().x() - pill.width() / 2, plot.right() - pill.width()), plot.left()));
  painter.setPen(Qt::NoPen);
  painter.setBrush(scene.theme->accent);
  painter.drawRoundedRect(pill, 4, 4);
  painter.setFont(font);
  painter.setPen(scene.theme->background);
  painter.drawText(pill, Qt::AlignCenter, text);
}

/// A badge on each party, and a line between them.
void paintFlaw(QPainter& painter, const Scene& scene, const Flaw& flaw) {
  const QColor colour = scene.theme->critical;
  QPolygonF badges;
  for (const Item& item : flaw.items) {
    const QRectF rect = rectIn(scene, item);
    outline(painter, rect, QPen(colour, 2));
    badges << QPointF(std::min(rect.left() + 10, rect.center().x()), rect.top());
  }
  painter.setPen(QPen(colour, 1.5, Qt::DashLine));
  painter.drawPolyline(badges);
  painter.setFont(timelineFont(11, QFont::Bold));
  for (const QPointF centre : badges) {
    const QRectF badge(centre - QPointF(7, 7), QSizeF(14, 14));
    painter.setPen(QPen(scene.theme->background, 1.5));
    painter.setBrush(colour);
    painter.drawEllipse(badge);
    painter.drawText(badge, Qt::AlignCenter, "!");
  }
}

/// What is still to come is veiled.
void paintPlayhead(QPainter& painter, const Scene& scene, Nanos time) {
  QRectF future = scene.layout.plotArea();
  const double x = std::clamp(scene.viewport.xOf(time), future.left() - 2, future.right() + 2);
  future.setLeft(x);
  painter.fillRect(future, translucent(scene.theme->background, 0.62F));
  painter.fillRect(QRectF(x - 1, future.top(), 2, future.height()), scene.theme->text);
  painter.setPen(Qt::NoPen);
  painter.setBrush(scene.theme->text);
  painter.drawPolygon(
      QPolygonF({{x - 6, future.top()}, {x + 6, future.top()}, {x, future.top() + 7}}));
}

}  // namespace

void paintOverlay(QPainter& painter, const Scene& scene) {
  painter.setClipRect(scene.layout.plotArea());
  paintHighlight(painter, scene);
  if (scene.hovered) {
    outline(painter, rectIn(scene, *scene.hovered), QPen(scene.theme->faintText, 1.5));
  }
  if (scene.selected) {
    paintSelection(painter, scene, *scene.selected);
  }
  for (const Flaw& flaw : scene.flaws) {
    paintFlaw(painter, scene, flaw);
  }
  if (scene.playhead) {
    paintPlayhead(painter, scene, *scene.playhead);
  }
  if (scene.measured) {
    paintMeasurement(painter, scene, *scene.measured);
  }
}

}  // namespace streamscope
