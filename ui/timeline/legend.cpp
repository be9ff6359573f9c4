#include "ui/timeline/legend.h"

#include <array>
#include <variant>

#include "ui/qt_text.h"
#include "ui/timeline/layout.h"

namespace streamscope {
namespace {

constexpr int kFontSize = 11;
constexpr double kSwatch = 11;
constexpr double kSwatchWithGap = 17;

struct Entry {
  std::variant<Category, MarkKind> symbol;
  QString text;
  double x = 0;
  int line = 0;
};

std::vector<Entry> arrange(const TimelineModel& model, int width) {
  std::vector<Entry> entries;
  for (const Category category : model.categories()) {
    entries.push_back({category, toQt(nameOf(category))});
  }
  if (!model.trace().marks.empty()) {
    entries.push_back({MarkKind::Record, QStringLiteral("event record")});
    entries.push_back({MarkKind::Wait, QStringLiteral("event wait")});
  }
  const QFontMetricsF metrics(timelineFont(kFontSize));
  double x = Layout::kMargin;
  int line = 0;
  for (Entry& entry : entries) {
    const double needed = kSwatchWithGap + metrics.horizontalAdvance(entry.text);
    if (x > Layout::kMargin && x + needed > width - Layout::kMargin) {
      x = Layout::kMargin;
      ++line;
    }
    entry.x = x;
    entry.line = line;
    x += std::ceil(needed) + Layout::kMargin;
  }
  return entries;
}

}  // namespace

int legendLines(const TimelineModel& model, int width) {
  const std::vector<Entry> entries = arrange(model, width);
  return entries.empty() ? 0 : entries.back().line + 1;
}

void paintLegend(QPainter& painter, const TimelineModel& model, const Theme& theme, int top,
                 int width) {
  painter.setFont(timelineFont(kFontSize));
  for (const Entry& entry : arrange(model, width)) {
    const QRectF line(entry.x, top + entry.line * Layout::kLegendLineHeight, width,
                      Layout::kLegendLineHeight);
    const QRectF swatch(line.left(), std::round(line.center().y() - kSwatch / 2), kSwatch, kSwatch);
    if (const Category* category = std::get_if<Category>(&entry.symbol)) {
      painter.setPen(Qt::NoPen);
      painter.setBrush(theme.fill(*category));
      painter.drawRoundedRect(swatch, 2, 2);
    } else {
      paintMarkSymbol(painter, swatch.center(), std::get<MarkKind>(entry.symbol), theme);
    }
    painter.setPen(theme.faintText);
    painter.drawText(line.adjusted(kSwatchWithGap, 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip,
                     entry.text);
  }
}

void paintMarkSymbol(QPainter& painter, QPointF centre, MarkKind kind, const Theme& theme) {
  const bool solid = kind == MarkKind::Record;
  const double radius = solid ? 6.5 : 4.5;
  const std::array corners{centre + QPointF(0, -radius), centre + QPointF(radius, 0),
                           centre + QPointF(0, radius), centre + QPointF(-radius, 0)};
  painter.setPen(QPen(solid ? theme.background : theme.text, 1.3));
  painter.setBrush(solid ? theme.text : theme.background);
  painter.drawConvexPolygon(corners.data(), corners.size());
}

}  // namespace streamscope
