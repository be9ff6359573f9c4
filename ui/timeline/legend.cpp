#include "ui/timeline/legend.h"

#include <array>
#include <variant>

#include "core/5_timeline/captions.h"
#include "ui/common/qt_text.h"
#include "ui/timeline/layout.h"

namespace streamscope {
namespace {

constexpr int kFontSize = 11;
constexpr double kSwatch = 11;
constexpr double kSwatchWithGap = 17;

struct Entry {
  LegendEntry::Symbol symbol;
  QString text;
  double x = 0;
  int line = 0;
};

std::vector<Entry> arrange(const TimelineModel& model, ViewOptions options, int width) {
  std::vector<Entry> entries;
  const QFontMetricsF metrics(timelineFont(kFontSize));
  double x = Layout::kMargin;
  int line = 0;
  for (const LegendEntry& entry : legendOf(model, options)) {
    const QString text = toQt(entry.text);
    const double needed = kSwatchWithGap + metrics.horizontalAdvance(text);
    if (x > Layout::kMargin && x + needed > width - Layout::kMargin) {
      x = Layout::kMargin;
      ++line;
    }
    entries.push_back({entry.symbol, text, x, line});
    x += std::ceil(needed) + Layout::kMargin;
  }
  return entries;
}

}  // namespace

int legendLines(const TimelineModel& model, ViewOptions options, int width) {
  const std::vector<Entry> entries = arrange(model, options, width);
  return entries.empty() ? 0 : entries.back().line + 1;
}

void paintLegend(QPainter& painter, const TimelineModel& model, ViewOptions options,
                 const Theme& theme, int top, int width) {
  painter.setFont(timelineFont(kFontSize));
  for (const Entry& entry : arrange(model, options, width)) {
    const QRectF line(entry.x, top + entry.line * Layout::kLegendLineHeight, width,
                      Layout::kLegendLineHeight);
    const QRectF swatch(line.left(), std::round(line.center().y() - kSwatch / 2), kSwatch, kSwatch);
    if (const Category* category = std::get_if<Category>(&entry.symbol)) {
      painter.setPen(Qt::NoPen);
      painter.setBrush(theme.fill(*category));
      painter.drawRoundedRect(swatch, 2, 2);
    } else if (const Cause* cause = std::get_if<Cause>(&entry.symbol)) {
      paintHatched(painter, swatch, theme.colourOf(*cause), theme);
    } else if (std::holds_alternative<LegendEntry::OnPath>(entry.symbol)) {
      painter.setPen(QPen(theme.critical, 2));
      painter.setBrush(Qt::NoBrush);
      painter.drawRoundedRect(swatch, 2, 2);
    } else {
      paintMarkSymbol(painter, swatch.center(), std::get<MarkKind>(entry.symbol), theme);
    }
    painter.setPen(theme.faintText);
    painter.drawText(line.adjusted(kSwatchWithGap, 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip,
                     entry.text);
  }
}

void paintMarkSymbol(QPainter& painter, QPointF centre, MarkKind kind, const Theme& theme,
                     double scale) {
  const bool solid = kind == MarkKind::Record;
  const double radius = (solid ? 6.5 : 4.5) * scale;
  const std::array corners{centre + QPointF(0, -radius), centre + QPointF(radius, 0),
                           centre + QPointF(0, radius), centre + QPointF(-radius, 0)};
  painter.setPen(QPen(solid ? theme.background : theme.text, 1.3 * scale));
  painter.setBrush(solid ? theme.text : theme.background);
  painter.drawConvexPolygon(corners.data(), corners.size());
}

void paintHatched(QPainter& painter, const QRectF& rect, const QColor& colour, const Theme& theme) {
  constexpr double kPitch = 6;
  painter.fillRect(rect, theme.faded(colour, 0.16F));
  std::vector<QLineF> stripes;
  const double rise = rect.height();
  for (auto i = static_cast<int>(std::ceil((rect.left() - rise) / kPitch));
       i * kPitch < rect.right(); ++i) {
    const double foot = i * kPitch;
    const double from = std::max(foot, rect.left());
    const double to = std::min(foot + rise, rect.right());
    stripes.emplace_back(from, rect.bottom() - (from - foot), to, rect.bottom() - (to - foot));
  }
  painter.setPen(QPen(colour, 1.2, Qt::SolidLine, Qt::FlatCap));
  painter.drawLines(stripes.data(), static_cast<int>(stripes.size()));
}

}  // namespace streamscope
