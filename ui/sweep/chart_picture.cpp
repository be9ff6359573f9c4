#include "ui/sweep/chart_picture.h"

#include <array>

#include <qcustomplot.h>

#include "ui/picture_file.h"
#include "ui/qt_text.h"

namespace streamscope {
namespace {

constexpr QSize kSize(900, 540);

void style(QCPAxis& axis, const std::string& title, const Theme& theme) {
  axis.setLabel(oneLine(title));
  axis.setLabelFont(timelineFont(13));
  axis.setLabelColor(theme.text);
  axis.setTickLabelFont(timelineFont(12));
  axis.setTickLabelColor(theme.faintText);
  axis.setBasePen(theme.rule);
  axis.setTickPen(Qt::NoPen);
  axis.setSubTicks(false);
  axis.grid()->setPen(theme.rule);
  axis.grid()->setZeroLinePen(theme.faintText);
}

/// Its ticks are the values as they were given, as many as have room.
void layOutValues(QCPAxis& axis, const Chart& chart) {
  constexpr double kMargin = 0.05;
  constexpr double kPixelsPerCharacter = 8;
  const auto place = [&](double value) { return chart.logarithmic ? std::log(value) : value; };
  const auto unplace = [&](double value) { return chart.logarithmic ? std::exp(value) : value; };
  const auto [least, most] = std::ranges::minmax(chart.ticks);
  const double span = most > least ? place(most) - place(least) : 1;
  axis.setScaleType(chart.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  axis.setRange(unplace(place(least) - span * kMargin), unplace(place(most) + span * kMargin));

  QMap<double, QString> all;
  for (std::size_t i = 0; i < chart.ticks.size(); ++i) {
    all[chart.ticks[i]] = oneLine(chart.tickLabels[i]);
  }
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  double taken = -kSize.width();
  for (auto tick = all.begin(); tick != all.end(); ++tick) {
    const double centre = (place(tick.key()) - place(least)) / span * kSize.width() * 0.8;
    const double half = static_cast<double>(tick->size() + 1) * kPixelsPerCharacter / 2;
    if (centre - half >= taken) {
      ticker->addTick(tick.key(), *tick);
      taken = centre + half;
    }
  }
  axis.setTicker(ticker);
}

/// Lines differ in shape as well as in colour, for print and for the colour-blind.
void addLines(QCustomPlot& plot, const Chart& chart, const Theme& theme) {
  constexpr std::array kColours{Category::Kernel, Category::Upload, Category::Download,
                                Category::Callback, Category::Overhead};
  constexpr std::array kShapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare,
                               QCPScatterStyle::ssTriangle, QCPScatterStyle::ssDiamond};
  double highest = 0;
  for (std::size_t i = 0; i < chart.lines.size(); ++i) {
    const auto& [name, xs, ys] = chart.lines[i];
    const QColor colour = theme.fill(kColours.at(i % kColours.size()));
    QCPGraph* graph = plot.addGraph();
    graph->setName(oneLine(name));
    graph->setPen(QPen(colour, 2));
    graph->setScatterStyle({kShapes.at(i % kShapes.size()), colour, colour, 7});
    graph->setData({xs.begin(), xs.end()}, {ys.begin(), ys.end()});
    highest = ys.empty() ? highest : std::max(highest, std::ranges::max(ys));
  }
  plot.yAxis->setRange(0, highest > 0 ? highest * 1.08 : 1);
}

void addHeading(QCustomPlot& plot, int row, const std::string& text, const QFont& font,
                const QColor& colour) {
  auto* heading = new QCPTextElement(&plot, oneLine(text), font);
  heading->setTextColor(colour);
  heading->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
  heading->setMargins({16, row == 0 ? 12 : 0, 16, 0});
  plot.plotLayout()->insertRow(row);
  plot.plotLayout()->addElement(row, 0, heading);
}

/// Below the plot, where it hides no line.
void addLegend(QCustomPlot& plot, const Theme& theme) {
  constexpr int kPerRow = 4;
  QCPLegend& legend = *plot.legend;
  legend.setVisible(true);
  legend.setFont(timelineFont(12));
  legend.setTextColor(theme.text);
  legend.setBrush(Qt::NoBrush);
  legend.setBorderPen(Qt::NoPen);
  legend.setWrap(kPerRow);
  legend.setFillOrder(QCPLayoutGrid::foColumnsFirst);
  legend.setMargins({56, 0, 16, 12});
  const int row = plot.plotLayout()->rowCount();
  plot.plotLayout()->addElement(row, 0, &legend);
  plot.plotLayout()->setRowStretchFactor(row, 0.001);
}

}  // namespace

void exportChart(const Chart& chart, const Theme& theme, const std::filesystem::path& path) {
  QCustomPlot plot;
  plot.setBackground(theme.background);
  style(*plot.xAxis, chart.xTitle, theme);
  style(*plot.yAxis, chart.yTitle, theme);
  layOutValues(*plot.xAxis, chart);
  addLines(plot, chart, theme);
  addHeading(plot, 0, chart.title, timelineFont(15, QFont::DemiBold), theme.text);
  addHeading(plot, 1, chart.provenance, timelineFont(12), theme.faintText);
  if (chart.lines.size() > 1) {
    addLegend(plot, theme);
  }
  writePicture(path, kSize, oneLine(chart.title + ", " + chart.provenance),
               [&](QPaintDevice& device) {
                 QCPPainter painter(&device);
                 painter.setMode(QCPPainter::pmVectorized);
                 painter.setMode(QCPPainter::pmNoCaching);
                 plot.toPainter(&painter, kSize.width(), kSize.height());
               });
}

}  // namespace streamscope
