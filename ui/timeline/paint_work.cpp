#include <algorithm>
#include <array>
#include <map>

#include <QPainterPath>
#include <QRegularExpression>

#include "ui/common/qt_text.h"
#include "ui/timeline/legend.h"
#include "ui/timeline/scene.h"

namespace streamscope {
namespace {

using Bar = DrawList::Bar;

// Widths of a bar, in pixels.
constexpr double kRoundedFrom = 12;
constexpr double kLabelledFrom = 34;

bool isInStrip(const Bar& bar) {
  return bar.item.kind == ItemKind::Alone || bar.item.kind == ItemKind::Overlap;
}

/// The lower part of `rect`, in whole pixels and never less than one.
QRectF columnOf(QRectF rect, Density density) {
  rect.setTop(rect.bottom() - std::max(std::round(density.height * rect.height()), 1.0));
  return rect;
}

/// Folded bars are drawn as their `Density` says. Neighbours of one colour and one height are
/// joined, and each colour is one call to the painter, with the palest first.
void paintPlainBars(QPainter& painter, const Scene& scene, std::span<const Bar> bars) {
  std::map<std::pair<float, Category>, std::vector<QRectF>> batches;
  const auto join = [&](const QRectF& rect, float opacity, Category category) {
    std::vector<QRectF>& batch = batches[{opacity, category}];
    if (!batch.empty() && batch.back().top() == rect.top() &&
        batch.back().bottom() == rect.bottom() && batch.back().right() >= rect.left()) {
      batch.back().setRight(rect.right());
    } else {
      batch.push_back(rect);
    }
  };
  for (const Bar& bar : bars) {
    if (bar.folded) {
      join(bar.rect, bar.density.tint, bar.category);
      if (bar.density.tint < 1) {
        join(columnOf(bar.rect, bar.density), 1, bar.category);
      }
    } else if (bar.rect.width() < kRoundedFrom) {
      join(bar.rect.adjusted(0, 0, isInStrip(bar) ? 0 : -1, 0), 1, bar.category);
    }
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (const auto& [style, rects] : batches) {
    painter.setBrush(scene.theme->faded(scene.theme->fill(style.second), style.first));
    painter.drawRects(rects.data(), static_cast<int>(rects.size()));
  }
  painter.setRenderHint(QPainter::Antialiasing, true);
}

void paintWideBars(QPainter& painter, const Scene& scene, std::span<const Bar> bars) {
  constexpr std::ptrdiff_t kMostRounded = 300;  // Curves are slow, and lost on a crowded picture.
  const auto isWide = [](const Bar& bar) { return bar.rect.width() >= kRoundedFrom; };
  const bool rounded = std::ranges::count_if(bars, isWide) <= kMostRounded;
  for (const Bar& bar : bars) {
    if (!isWide(bar)) {
      continue;
    }
    const QColor fill = scene.theme->fill(bar.category);
    if (isInStrip(bar)) {
      painter.fillRect(bar.rect, fill);
    } else if (rounded) {
      painter.setBrush(fill);
      painter.drawRoundedRect(bar.rect.adjusted(0, 0, -1, 0), 3, 3);
    } else {
      painter.fillRect(bar.rect.adjusted(0, 0, -1, 0), fill);
    }
    if (scene.model->isUnfinished(bar.item)) {
      paintOpenEnd(painter, bar.rect, *scene.theme);
    }
  }
}

/// Keeps what tells one name from the next: "upl…12" and "Memcpy…".
QString shortened(QString name, const QFontMetricsF& metrics, double width) {
  static const QRegularExpression kPrefix("^cuda(?=[A-Z])");
  static const QRegularExpression kNumber("[0-9]{0,4}$");
  if (metrics.horizontalAdvance(name) <= width) {
    return name;
  }
  const QString number = kNumber.match(name.remove(kPrefix)).captured();
  return metrics.elidedText(name.chopped(number.size()), Qt::ElideRight,
                            width - metrics.horizontalAdvance(number)) +
         number;
}

/// The name with the duration if both fit, or else the name, cut if need be.
void paintLabels(QPainter& painter, const Scene& scene, std::span<const Bar> bars) {
  constexpr int kFewestLetters = 4;
  painter.setFont(timelineFont(12));
  const QFontMetricsF metrics(timelineFont(12));
  for (const Bar& bar : bars) {
    const QRectF room = bar.rect.intersected(scene.layout.plotArea()).adjusted(3, 0, -4, 0);
    if (bar.rect.width() < kLabelledFrom || isInStrip(bar)) {
      continue;
    }
    const QString name = oneLine(scene.model->labelOf(bar.item));
    QString text = name +
                   (scene.model->isUnfinished(bar.item) ? " · still running after " : " · ") +
                   toQt(formatDuration(scene.model->timeOf(bar.item).duration()));
    if (metrics.horizontalAdvance(text) > room.width() - 8) {
      text = shortened(name, metrics, room.width());
    }
    if (text == name || text.size() > kFewestLetters) {
      painter.setPen(scene.theme->ink(bar.category));
      painter.drawText(QPointF(room.center().x() - metrics.horizontalAdvance(text) / 2,
                               std::round(room.center().y() + metrics.capHeight() / 2)),
                       text);
    }
  }
}

/// A record's name goes above it, where it has the room. A program's events have only numbers.
void paintMarks(QPainter& painter, const Scene& scene) {
  const Theme& theme = *scene.theme;
  painter.setPen(QPen(theme.faintText, 1, Qt::DotLine));
  for (const DrawList::Symbol& symbol : scene.drawList.symbols) {
    if (symbol.waitingFrom < symbol.centre.x() - 1) {
      painter.drawLine(QPointF(symbol.waitingFrom, symbol.centre.y()), symbol.centre);
    }
  }
  for (const QLineF& arrow : scene.drawList.arrows) {
    paintArrow(painter, arrow, theme.text);
  }
  painter.setFont(timelineFont(10));
  const QFontMetricsF metrics(timelineFont(10));
  QRectF lastName;
  for (const DrawList::Symbol& symbol : scene.drawList.symbols) {
    paintMarkSymbol(painter, symbol.centre, symbol.kind, theme, symbol.crowded ? 0.5 : 1);
    if (symbol.kind != MarkKind::Record || symbol.crowded || scene.model->trace().isOfProgram()) {
      continue;
    }
    const QString text = oneLine(scene.model->labelOf(symbol.item));
    const double width = metrics.horizontalAdvance(text);
    const QRectF name(symbol.centre.x() + 3, scene.layout.rowRect(symbol.item.lane, 0).top() - 12,
                      width, 9);
    if (!name.adjusted(-8, 0, 0, 0).intersects(lastName) &&
        QRectF(scene.layout.plotArea()).contains(name)) {
      painter.setPen(theme.faintText);
      painter.drawText(name.bottomLeft(), text);
      lastName = name;
    }
  }
}

void paintBars(QPainter& painter, const Scene& scene, std::span<const Bar> bars) {
  painter.setPen(Qt::NoPen);
  paintPlainBars(painter, scene, bars);
  paintWideBars(painter, scene, bars);
}

/// What is too narrow for stripes is a plain tint, and so is all of a crowded picture.
void paintSpans(QPainter& painter, const Scene& scene) {
  constexpr std::ptrdiff_t kMostHatched = 300;
  const Theme& theme = *scene.theme;
  const std::vector<DrawList::Span>& spans = scene.drawList.spans;
  const bool crowded = std::ranges::count(spans, false, &DrawList::Span::folded) > kMostHatched;
  for (const DrawList::Span& span : spans) {
    const QColor colour = theme.colourOf(span.cause);
    if (span.folded || crowded) {
      QRectF part = columnOf(span.rect, span.density);
      part.moveTop(span.rect.top());  // It leaves the foot of the lane to the work.
      painter.fillRect(part, theme.faded(colour, 0.3F));
    } else {
      paintHatched(painter, span.rect, colour, theme);
    }
  }
}

/// Veils everything, and then draws some of it again. Returns those bars.
std::vector<Bar> bringOut(QPainter& painter, const Scene& scene, std::span<const Lane> lanes) {
  painter.fillRect(scene.layout.plotArea(), translucent(scene.theme->background, 0.68F));
  std::vector<Bar> bars = buildDrawList(*scene.model, lanes, scene.layout, scene.viewport).bars;
  paintBars(painter, scene, bars);
  paintLabels(painter, scene, bars);
  return bars;
}

void paintCriticalPath(QPainter& painter, const Scene& scene) {
  const std::vector<Bar> bars = bringOut(painter, scene, scene.critical);
  painter.setPen(QPen(scene.theme->critical, 2));
  painter.setBrush(Qt::NoBrush);
  for (const Bar& bar : bars) {
    if (bar.rect.width() >= kRoundedFrom) {
      painter.drawRoundedRect(bar.rect.adjusted(0, 0, -1, 0), 3, 3);
    } else {
      painter.fillRect(QRectF(bar.rect.left(), bar.rect.top() - 1, bar.rect.width(), 3),
                       scene.theme->critical);
    }
  }
}

}  // namespace

void paintOpenEnd(QPainter& painter, const QRectF& bar, const Theme& theme) {
  constexpr int kPoints = 6;
  QPolygonF cut({bar.topRight()});
  for (int i = 0; i <= kPoints; ++i) {
    cut << QPointF(bar.right() - (i % 2 == 0 ? 8 : 2), bar.top() + bar.height() * i / kPoints);
  }
  painter.setBrush(theme.background);
  painter.drawPolygon(cut << bar.bottomRight());
}

/// It comes in from the left, where the waiting stream is idle and there is nothing to cover.
void paintArrow(QPainter& painter, const QLineF& arrow, const QColor& colour) {
  constexpr double kHead = 6;
  const QPointF tip = arrow.p2() - QPointF(5, 0);
  const QPointF base = tip - QPointF(kHead, 0);
  QPainterPath path(arrow.p1());
  path.cubicTo(arrow.p1() + QPointF(0, arrow.dy() * 0.55), base - QPointF(24, 0), base);
  painter.strokePath(path, QPen(colour, 1.3));
  const std::array head{tip, base + QPointF(0, -kHead / 1.8), base + QPointF(0, kHead / 1.8)};
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawConvexPolygon(head.data(), head.size());
}

void paintWork(QPainter& painter, const Scene& scene) {
  paintBars(painter, scene, scene.drawList.bars);
  paintSpans(painter, scene);
  paintLabels(painter, scene, scene.drawList.bars);
  paintMarks(painter, scene);
  for (const QLineF& tie : scene.drawList.ties) {
    paintArrow(painter, tie, scene.theme->text);
  }
  if (scene.choice.matches && !scene.choice.filters()) {
    bringOut(painter, scene, scene.choice.matches->lanes);
  } else if (scene.options.criticalPath && !scene.choice.matches) {
    paintCriticalPath(painter, scene);
  }
}

}  // namespace streamscope
