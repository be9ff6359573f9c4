#include "core/5_timeline/captions.h"
#include "ui/common/qt_text.h"
#include "ui/timeline/legend.h"
#include "ui/timeline/scene.h"

namespace streamscope {
namespace {

void paintText(QPainter& painter, const QRectF& rect, const QString& text, const QFont& font,
               const QColor& colour, Qt::Alignment alignment = Qt::AlignLeft) {
  painter.setFont(font);
  painter.setPen(colour);
  painter.drawText(
      rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
      QFontMetricsF(font).elidedText(text, Qt::ElideRight, rect.width()));
}

/// The provenance always has its room; the title makes do with the rest.
void paintHeading(QPainter& painter, const Scene& scene) {
  const Theme& theme = *scene.theme;
  const Trace& trace = scene.model->trace();
  const QRectF line(Layout::kMargin, 9, scene.layout.size().width() - 2 * Layout::kMargin, 22);

  const QFont badgeFont = timelineFont(11, QFont::DemiBold);
  const QString source =
      oneLine(provenance(trace)) + (scene.remark.isEmpty() ? "" : " · " + scene.remark);
  QRectF badge = line;
  const double wanted = std::ceil(QFontMetricsF(badgeFont).horizontalAdvance(source)) + 22;
  badge.setLeft(line.right() - std::min(wanted, line.width()));
  painter.setPen(Qt::NoPen);
  painter.setBrush(translucent(theme.accent, 0.12F));
  painter.drawRoundedRect(badge, badge.height() / 2, badge.height() / 2);
  paintText(painter, badge, source, badgeFont, theme.accent, Qt::AlignHCenter);

  paintText(painter, line.adjusted(0, 0, -badge.width() - 8, 0), oneLine(heading(trace)),
            timelineFont(16, QFont::DemiBold), theme.text);

  // A warning comes before the figures that it may put in doubt, and has at least half the room.
  const QFont font = timelineFont(12);
  const QFontMetricsF metrics(font);
  const std::string runs = describeRuns(trace.info.runWallTimes);
  const QString figures =
      toQt(describeTimes(scene.model->summary()) + (runs.empty() ? "" : " · " + runs));
  QStringList warnings;
  for (const Warning& warning : trace.info.warnings) {
    if (warning.kind != WarningKind::FormatGaps) {
      warnings << asSentence(oneLine(warning.text));
    }
  }
  QRectF rest = line.translated(0, line.height());
  if (!warnings.empty()) {
    const double room =
        std::max(rest.width() - metrics.horizontalAdvance(figures) - 24, rest.width() / 2);
    const QString text = metrics.elidedText(warnings.join(" · "), Qt::ElideRight, room) + " · ";
    paintText(painter, rest, text, font, theme.fill(Category::Overhead));
    rest.setLeft(rest.left() + metrics.horizontalAdvance(text));
  }
  paintText(painter, rest, figures, font, theme.faintText);
}

/// Across the whole width, with a triangle that says whether the group is open.
void paintGroupHeading(QPainter& painter, const Scene& scene, std::size_t number) {
  const Theme& theme = *scene.theme;
  const LaneGroup& group = scene.model->groups()[number];
  QRectF rect = scene.layout.headingRect(number);
  painter.fillRect(rect, theme.rule);
  const bool isOpen = !scene.choice.collapsed.contains(number);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.faintText);
  painter.drawPolygon(
      (isOpen ? QPolygonF({{-4, -2}, {4, -2}, {0, 3}}) : QPolygonF({{-2, -4}, {-2, 4}, {3, 0}}))
          .translated(Layout::kMargin + 4, rect.center().y()));
  const QFont font = timelineFont(12, QFont::DemiBold);
  rect.setLeft(2 * Layout::kMargin);
  paintText(painter, rect, oneLine(group.title), font, theme.text);
  rect.setLeft(rect.left() + QFontMetricsF(font).horizontalAdvance(oneLine(group.title)) + 10);
  paintText(painter, rect, oneLine(group.detail), timelineFont(11), theme.faintText);
}

/// The part of the lane's background between `left` and `right`.
void paintBackground(QPainter& painter, const Scene& scene, std::size_t lane, double left,
                     double right) {
  const Theme& theme = *scene.theme;
  QRectF rect = scene.layout.laneRect(lane);
  rect.setLeft(left);
  rect.setRight(right);
  const bool stream = scene.model->lanes()[lane].kind == Lane::Kind::Stream;
  painter.fillRect(rect, stream ? theme.background : theme.hostBackground);
  rect.setTop(rect.bottom() - 1);
  painter.fillRect(rect, theme.rule);
}

/// At the right of `line`, in at most half of it. Returns the width that it takes.
double paintTag(QPainter& painter, const QRectF& line, const QString& tag, const Theme& theme) {
  if (tag.isEmpty()) {
    return 0;
  }
  const QFont font = timelineFont(11);
  const QFontMetricsF metrics(font);
  const QString text = metrics.elidedText(tag, Qt::ElideLeft, line.width() / 2);
  paintText(painter, line, text, font, theme.faintText, Qt::AlignRight);
  return metrics.horizontalAdvance(text) + Layout::kTagGap;
}

void paintName(QPainter& painter, const Scene& scene, std::size_t number) {
  const Theme& theme = *scene.theme;
  const Lane& lane = scene.model->lanes()[number];
  constexpr double kTallest = 64;  // The name of a lane of many rows stays at its top, and in view.
  QRectF room = scene.layout.laneRect(number);
  if (lane.kind == Lane::Kind::Ranges && room.height() > kTallest) {
    room.setTop(
        std::clamp<double>(scene.layout.plotArea().top(), room.top(), room.bottom() - kTallest));
    room.setHeight(kTallest);
  }
  const bool twoLines = room.height() >= 34;
  const QRectF name(Layout::kMargin, std::round(room.center().y()) - (twoLines ? 16 : 9),
                    scene.layout.plotArea().left() - Layout::kMargin - 8, 17);
  const double taken = paintTag(painter, name, toQt(tagOf(*scene.model, lane, twoLines)), theme);
  paintText(painter, name.adjusted(0, 0, -taken, 0), oneLine(lane.name),
            timelineFont(13, QFont::DemiBold), theme.text);
  if (twoLines) {
    paintText(painter, name.translated(0, 15), toQt(lane.detail), timelineFont(11),
              theme.faintText);
  }
}

}  // namespace

void paintLanes(QPainter& painter, const Scene& scene) {
  painter.setClipRect(scene.layout.plotArea());
  for (std::size_t lane = 0; lane < scene.model->lanes().size(); ++lane) {
    if (scene.layout.isVisible(lane)) {
      paintBackground(painter, scene, lane, 0, scene.layout.size().width());
    }
  }
}

void paintFrame(QPainter& painter, const Scene& scene) {
  const QRect plot = scene.layout.plotArea();
  const int width = scene.layout.size().width();
  paintHeading(painter, scene);
  if (scene.options.legend) {
    paintLegend(painter, *scene.model, scene.options, *scene.theme,
                plot.bottom() + 1 + Layout::kMargin / 2, width);
  }

  painter.fillRect(QRectF(0, plot.top() - 1, width, 1), scene.theme->rule);
  painter.setClipRect(QRect(0, plot.top(), width, plot.height()));
  for (std::size_t lane = 0; lane < scene.model->lanes().size(); ++lane) {
    if (scene.layout.isVisible(lane)) {
      paintBackground(painter, scene, lane, 0, plot.left());
      paintBackground(painter, scene, lane, plot.right() + 1, width);
      paintName(painter, scene, lane);
    }
  }
  for (std::size_t group = 0; group < scene.model->groups().size(); ++group) {
    if (scene.layout.headingRect(group).intersects(plot)) {
      paintGroupHeading(painter, scene, group);
    }
  }
}

}  // namespace streamscope
