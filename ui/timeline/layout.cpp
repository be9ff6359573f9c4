#include "ui/timeline/layout.h"

#include <algorithm>
#include <cmath>

#include <QFontMetricsF>

#include "ui/qt_text.h"
#include "ui/theme.h"
#include "ui/timeline/legend.h"

namespace streamscope {
namespace {

constexpr double kMostStretch = 1.35;
constexpr double kLeastStretch = 0.6;
constexpr double kLeastPairedStretch = 0.42;
constexpr int kPairedNamesWidth = 132;

double paddingOf(Lane::Kind kind) {
  return kind == Lane::Kind::Host ? 8 : 12;
}

double naturalHeightOf(const Lane& lane) {
  if (lane.kind == Lane::Kind::Overlap) {
    return 2 * paddingOf(lane.kind) + 18;
  }
  const auto rows = static_cast<double>(lane.rows.size());
  return 2 * paddingOf(lane.kind) + rows * (lane.kind == Lane::Kind::Stream ? 32 : 24);
}

double naturalHeightOfLanes(const TimelineModel& model) {
  double height = 0;
  for (const Lane& lane : model.lanes()) {
    height += naturalHeightOf(lane);
  }
  return height;
}

int namesWidth(const TimelineModel& model) {
  constexpr std::size_t kLanesMeasured = 64;
  const QFontMetricsF name(timelineFont(13, QFont::DemiBold));
  const QFontMetricsF detail(timelineFont(11));
  double width = 0;
  for (std::size_t i = 0; i < std::min(model.lanes().size(), kLanesMeasured); ++i) {
    width = std::max({width, name.horizontalAdvance(toQt(model.lanes()[i].name)),
                      detail.horizontalAdvance(toQt(model.lanes()[i].detail))});
  }
  return std::clamp(static_cast<int>(std::ceil(width)), 80, 170) + 2 * Layout::kMargin;
}

int footerHeight(const TimelineModel& model, ViewOptions options, int width) {
  return options.legend
             ? Layout::kMargin + Layout::kLegendLineHeight * legendLines(model, options, width)
             : 0;
}

}  // namespace

Layout::Layout(const TimelineModel& model, ViewOptions options, QSize size, int scroll)
    : size_(size) {
  const int left = options.paired ? kPairedNamesWidth : namesWidth(model);
  const int top = kHeadingHeight + kAxisHeight;
  const int room = std::max(size.height() - top - footerHeight(model, options, size.width()), 1);
  const double stretch =
      std::clamp(room / std::max(naturalHeightOfLanes(model), 1.0),
                 options.paired ? kLeastPairedStretch : kLeastStretch, kMostStretch);
  paddingScale_ = std::min(stretch * stretch, 1.0);

  int total = 0;
  for (const Lane& lane : model.lanes()) {
    const double height = std::floor(naturalHeightOf(lane) * stretch);
    lanes_.push_back({lane.kind, lane.rows.size(), static_cast<double>(top + total), height});
    total += static_cast<int>(height);
  }
  overflow_ = std::max(total - room, 0);
  for (Place& lane : lanes_) {
    lane.top -= std::clamp(scroll, 0, overflow_);
  }
  plotArea_ = {left, top, std::max(size.width() - left - kMargin, 1), std::clamp(total, 1, room)};
}

int Layout::naturalHeight(const TimelineModel& model, ViewOptions options, int width) {
  return kHeadingHeight + kAxisHeight + static_cast<int>(naturalHeightOfLanes(model)) +
         footerHeight(model, options, width);
}

QRectF Layout::laneRect(std::size_t lane) const {
  return {0, lanes_[lane].top, static_cast<double>(size_.width()), lanes_[lane].height};
}

QRectF Layout::rowRect(std::size_t lane, std::size_t row) const {
  const Place& place = lanes_[lane];
  const double padding = std::round(paddingOf(place.kind) * paddingScale_);
  QRectF band(plotArea_.left(), place.top + padding, plotArea_.width(), place.height - 2 * padding);
  if (place.kind == Lane::Kind::Overlap) {  // Like a bar chart: low when alone, tall when not.
    band.setTop(row == 0 ? band.bottom() - std::floor(band.height() / 3) : band.top());
    return band;
  }
  const double pitch = std::floor(band.height() / static_cast<double>(place.rows));
  band.translate(0, pitch * static_cast<double>(row));
  band.setHeight(place.rows > 1 ? pitch - 2 : pitch);
  return band;
}

}  // namespace streamscope
