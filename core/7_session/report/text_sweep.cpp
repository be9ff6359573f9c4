#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/7_session/report/text_report.h"
#include "core/7_session/sweep/figures.h"

namespace streamscope {
namespace {

using TextColumn = std::vector<std::string>;  ///< Its heading, and then its cells.

std::string cellOf(const Figure& figure, std::optional<double> value) {
  if (!value) {
    return "-";
  }
  return figure.unit == Figure::Unit::Time ? formatDuration(std::llround(*value))
                                           : formatRate(*value);
}

std::vector<TextColumn> columnsOf(const Sweep& sweep) {
  std::vector<TextColumn> columns;
  const auto add = [&](const std::string& heading, const auto& cell) {
    TextColumn& column = columns.emplace_back(1, printable(heading));
    for (std::size_t point = 0; point < sweep.points.size(); ++point) {
      column.push_back(printable(cell(point)));
    }
  };
  for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis) {
    add(sweep.axes[axis].parameter,
        [&](std::size_t point) { return sweep.points[point].values[axis]; });
  }
  for (const Figure& figure : figuresOf(sweep)) {
    add(figure.title, [&](std::size_t point) { return cellOf(figure, figure.values[point]); });
  }
  if (std::ranges::any_of(sweep.points,
                          [](const SweepPoint& point) { return !point.problems.empty(); })) {
    add("problems", [&](std::size_t point) { return problemsOf(sweep.points[point]); });
  }
  return columns;
}

}  // namespace

std::string textSweep(const Sweep& sweep) {
  std::vector<std::string> rows(sweep.points.size() + 1);
  for (const TextColumn& column : columnsOf(sweep)) {
    const std::size_t width = characterCount(std::ranges::max(column, {}, characterCount)) + 2;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      rows[row] += std::string(width - characterCount(column[row]), ' ') + column[row];
    }
  }
  std::string text =
      fmt::format("{}\n{}\n\n", printable(sweep.title), printable(sweep.provenance()));
  for (const std::string& row : rows) {
    text += row + "\n";
  }
  return text;
}

}  // namespace streamscope
