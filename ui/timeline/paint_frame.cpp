#include "ui/qt_text.h"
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
  QColor tint = theme.accent;
  tint.setAlphaF(0.12F);
  painter.setPen(Qt::NoPen);
  painter.setBrush(tint);
  painter.drawRoundedRect(badge, badge.height() / 2, badge.height() / 2);
  paintText(painter, badge, source, badgeFont, theme.accent, Qt::AlignHCenter);

  paintText(painter, line.adjusted(0, 0, -badge.width() - 8, 0), oneLine(heading(trace)),
            timelineFont(16, QFont::DemiBold), theme.text);

  // A warning comes before the figures that it may put in doubt.
  const QFont font = timelineFont(12);
  QRectF rest = line.translated(0, line.height());
  for (const std::string& warning : trace.info.warnings) {
    const QString text = asSentence(oneLine(warning)) + " · ";
    paintText(painter, rest, text, font, theme.fill(Category::Overhead));
    rest.setLeft(std::min(rest.left() + QFontMetricsF(font).horizontalAdvance(text), rest.right()));
  }
  const std::string runs = describeRuns(trace.info.runWallTimes);
  paintText(painter, rest,
            toQt(describeTimes(scene.model->summary()) + (runs.empty() ? "" : " · " + runs)), font,
            theme.faintText);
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

void paintName(QPainter& painter, const Scene& scene, std::size_t number) {
  const Theme& theme = *scene.theme;
  const Lane& lane = scene.model->lanes()[number];
  const QRectF room = scene.layout.laneRect(number);
  const bool twoLines = room.height() >= 34;
  const QRectF name(Layout::kMargin, std::round(room.center().y()) - (twoLines ? 16 : 9),
                    scene.layout.plotArea().left() - Layout::kMargin - 8, 17);
  paintText(painter, name, oneLine(lane.name), timelineFont(13, QFont::DemiBold), theme.text);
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
}

}  // namespace streamscope
