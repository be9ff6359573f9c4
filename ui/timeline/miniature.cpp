#include "ui/timeline/miniature.h"

#include "core/5_timeline/viewport.h"
#include "ui/timeline/scene.h"

namespace streamscope {
namespace {

double weightOf(const Lane& lane) {
  constexpr double kHostWeight = 0.4;
  if (lane.kind == Lane::Kind::Overlap || lane.kind == Lane::Kind::Ranges ||
      lane.rows.front().holds == ItemKind::Overhead) {
    return 0;
  }
  return lane.kind == Lane::Kind::Host ? kHostWeight : 1;
}

void paintLane(QPainter& painter, const QRectF& band, const Viewport& view,
               const TimelineModel& model, std::size_t lane, const Theme& theme) {
  const std::vector<Row>& rows = model.lanes()[lane].rows;
  const double height = band.height() / static_cast<double>(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Nanos grain = std::max<Nanos>(std::llround(2 * view.nanosPerPixel()), 1);
    const std::vector<SliceRow::Run> runs = rows[row].slices.runs(view.range(), grain);
    const std::vector<Density> densities = densitiesOf(runs, view.nanosPerPixel());
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const SliceRow::Run& run = runs[i];
      const double left = view.xOf(run.time.start);
      const double width = view.xOf(run.time.end) - left;
      const double radius = width > 6 ? 2 : 0;
      // There is no room for columns, so what is sparse is paler.
      painter.setBrush(
          theme.faded(theme.fill(static_cast<Category>(run.look)),
                      std::max(static_cast<float>(densities[i].height), densities[i].tint)));
      painter.drawRoundedRect(QRectF(left, band.top() + height * static_cast<double>(row),
                                     width > 4 ? width - 1 : std::max(width, 1.0), height),
                              radius, radius);
    }
    if (const std::size_t count = rows[row].slices.size();
        count > 0 && model.isUnfinished(model.slice(lane, row, count - 1))) {
      const double end = view.xOf(model.timeOf(model.slice(lane, row, count - 1)).end);
      paintOpenEnd(painter, {0, band.top() + height * static_cast<double>(row), end, height},
                   theme);
    }
  }
}

}  // namespace

void paintMiniature(QPainter& painter, const QRectF& rect, const TimelineModel& model, Nanos length,
                    const Theme& theme) {
  constexpr double kTallestLane = 30;
  double weight = 0;
  for (const Lane& lane : model.lanes()) {
    weight += weightOf(lane);
  }
  const double unit = std::min(rect.height() / std::max(weight, 1.0), kTallestLane);
  Viewport view{.left = rect.left(), .width = rect.width()};
  view.show({model.extent().start, model.extent().start + length}, 0);

  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  double top = rect.top();
  for (std::size_t lane = 0; lane < model.lanes().size(); ++lane) {
    if (const double height = weightOf(model.lanes()[lane]) * unit; height > 0) {
      const double gap = std::min(height / 5, 3.0);
      paintLane(painter, {rect.left(), top, rect.width(), height - gap}, view, model, lane, theme);
      top += height;
    }
  }
  painter.restore();
}

}  // namespace streamscope
