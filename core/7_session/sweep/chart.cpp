#include "core/7_session/sweep/chart.h"

#include <algorithm>
#include <istream>

#include <fmt/core.h>

#include "core/1_base/json.h"
#include "core/1_base/value.h"
#include "core/7_session/sweep/figures.h"

namespace streamscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chart::Line, name, xs, ys)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chart, title, provenance, xTitle, yTitle, ticks, tickLabels,
                                   logarithmic, lines)

namespace {

/// Numbers stand at their values, and anything else evenly in the order given.
void placeTicks(const SweepAxis& axis, Chart& chart) {
  constexpr double kWideRange = 8;
  const bool numeric = std::ranges::all_of(
      axis.values, [](const std::string& value) { return Value::literal(value).isNumeric(); });
  chart.xTitle = axis.parameter;
  chart.tickLabels = axis.values;
  for (const std::string& value : axis.values) {
    chart.ticks.push_back(numeric ? Value::literal(value).magnitude()
                                  : static_cast<double>(chart.ticks.size()));
  }
  const auto [least, most] = std::ranges::minmax(chart.ticks);
  chart.logarithmic = numeric && least > 0 && most >= least * kWideRange;
}

std::pair<double, std::string_view> unitFor(const Figure& figure) {
  if (figure.unit == Figure::Unit::GbPerSecond) {
    return {1, "GB/s"};
  }
  const double largest = std::ranges::max(figure.values).value_or(0);
  for (const auto& unit : {std::pair<double, std::string_view>{kSecond, "s"},
                           {kMillisecond, "ms"},
                           {kMicrosecond, "µs"}}) {
    if (largest >= unit.first) {
      return unit;
    }
  }
  return {1, "ns"};
}

}  // namespace

Chart chartOf(const Sweep& sweep, std::string_view figureId) {
  const std::vector<Figure> figures = figuresOf(sweep);
  const Figure& figure = chooseFigure(figures, figureId);
  const auto [scale, unit] = unitFor(figure);
  Chart chart{.title = sweep.title,
              .provenance = sweep.provenance(),
              .yTitle = fmt::format("{} ({})", figure.title, unit)};
  placeTicks(sweep.axes.front(), chart);
  for (std::size_t i = 0; i < sweep.points.size(); ++i) {
    const std::size_t tick = i % chart.ticks.size();
    if (tick == 0) {
      std::string& name = chart.lines.emplace_back().name;
      for (std::size_t axis = 1; axis < sweep.axes.size(); ++axis) {
        name += fmt::format("{}{}={}", axis > 1 ? ", " : "", sweep.axes[axis].parameter,
                            sweep.points[i].values[axis]);
      }
    }
    if (figure.values[i]) {
      chart.lines.back().xs.push_back(chart.ticks[tick]);
      chart.lines.back().ys.push_back(*figure.values[i] / scale);
    }
  }
  return chart;
}

std::string encodeChart(const Chart& chart) {
  return serialised(Json(nlohmann::json(chart)));
}

Chart readChart(std::istream& input) {
  nlohmann::json json;
  input >> json;
  return json.get<Chart>();
}

}  // namespace streamscope
