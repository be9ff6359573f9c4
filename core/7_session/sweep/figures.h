#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/7_session/sweep/sweep.h"

namespace streamscope {

/// One result of a sweep, at each of its points.
struct Figure {
  enum class Unit : std::uint8_t { Time, GbPerSecond };

  std::string id;     ///< "wall_ns", "upload.gb_per_s".
  std::string title;  ///< "wall time", "upload".
  Unit unit = Unit::Time;
  std::vector<std::optional<double>> values;
};

/// The wall time, and then each timer's time, GB/s and time per item, as far as it has them.
std::vector<Figure> figuresOf(const Sweep& sweep);

/// That with this `id`; if it is empty, the first GB/s or time per item, or else the wall time.
/// Throws `Error` if there is no such figure.
const Figure& chooseFigure(const std::vector<Figure>& figures, std::string_view id);

/// "race, deadlock".
std::string problemsOf(const SweepPoint& point);

std::string sweepCsv(const Sweep& sweep);

}  // namespace streamscope
