#include "core/7_session/sweep/figures.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/1_base/name_table.h"
#include "core/1_base/text.h"
#include "core/1_base/value.h"
#include "core/6_experiment/export/csv.h"

namespace streamscope {

std::vector<Figure> figuresOf(const Sweep& sweep) {
  using enum Figure::Unit;
  const std::vector<std::optional<double>> blank(sweep.points.size());
  std::vector<Figure> figures{{"wall_ns", "wall time", Time, blank}};
  NameTable<std::size_t> byId;
  for (std::size_t i = 0; i < sweep.points.size(); ++i) {
    const auto put = [&](const std::string& id, const std::string& title, Figure::Unit unit,
                         std::optional<double> value) {
      if (value && byId.try_emplace(id, figures.size()).second) {
        figures.push_back({id, title, unit, blank});
      }
      if (value) {
        figures[byId[id]].values[i] = value;
      }
    };
    figures.front().values[i] = sweep.points[i].wall;
    for (const TimerTotal& timer : sweep.points[i].timers) {
      put(timer.name + ".elapsed_ns", timer.name, Time, timer.elapsed);
      put(timer.name + ".gb_per_s", timer.name + " speed", GbPerSecond, timer.gbPerSecond());
      put(timer.name + ".ns_per_item", timer.name + " per item", Time, timer.nanosPerItem());
    }
  }
  return figures;
}

const Figure& chooseFigure(const std::vector<Figure>& figures, std::string_view id) {
  const auto found = std::ranges::find_if(figures, [&](const Figure& figure) {
    return id.empty() ? !figure.id.ends_with("_ns") : figure.id == id;
  });
  if (found == figures.end() && !id.empty()) {
    throw Error(Fault::BadInput, "the sweep has no figure called '{}'{}", id,
                suggestion(id, namesOf(figures, &Figure::id)));
  }
  return found == figures.end() ? figures.front() : *found;
}

std::string problemsOf(const SweepPoint& point) {
  std::string text;
  for (const ProblemKind kind : point.problems) {
    text += fmt::format("{}{}", text.empty() ? "" : ", ", nameOf(kind));
  }
  return text;
}

std::string sweepCsv(const Sweep& sweep) {
  const std::vector<Figure> figures = figuresOf(sweep);
  std::string text;
  for (const SweepAxis& axis : sweep.axes) {
    text += csvCell(axis.parameter) + ',';
  }
  for (const Figure& figure : figures) {
    text += csvCell(figure.id) + ',';
  }
  text += "problems,source,device_name\n";
  for (std::size_t i = 0; i < sweep.points.size(); ++i) {
    for (const std::string& value : sweep.points[i].values) {
      text +=
          (Value::literal(value).isNumeric() ? value : csvCell(value)) + ',';  // -1 is no formula.
    }
    for (const Figure& figure : figures) {
      text +=
          figure.values[i] ? fmt::format("{},", std::round(*figure.values[i] * 1000) / 1000) : ",";
    }
    text += fmt::format("{},{},{}\n", csvCell(problemsOf(sweep.points[i])), nameOf(sweep.source),
                        csvCell(sweep.device));
  }
  return text;
}

}  // namespace streamscope
