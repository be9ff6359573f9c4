#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "core/7_session/sweep/sweep.h"

namespace streamscope {

/// What a plot of a sweep shows: one figure against the first axis, with a line for each
/// combination of the other axes.
struct Chart {
  struct Line {
    std::string name;  ///< Empty if it is the only one.
    std::vector<double> xs;
    std::vector<double> ys;
  };

  std::string title;
  std::string provenance;
  std::string xTitle;
  std::string yTitle;  ///< With its unit.
  std::vector<double> ticks;
  std::vector<std::string> tickLabels;
  bool logarithmic = false;  ///< Whether the x axis is logarithmic.
  std::vector<Line> lines;
};

/// `figure` is as for `chooseFigure`. Throws `Error`.
Chart chartOf(const Sweep& sweep, std::string_view figure);

/// To pass it to the desktop program, which draws it.
std::string encodeChart(const Chart& chart);
/// Reads no further than its end.
Chart readChart(std::istream& input);

}  // namespace streamscope
