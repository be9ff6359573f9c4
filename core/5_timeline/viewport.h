#pragma once

#include <algorithm>
#include <cmath>

#include "core/1_base/units.h"

namespace streamscope {

/// The stretch of time in view, and the pixels that it is spread over.
struct Viewport {
  static constexpr double kShortest = 20;  ///< Nanoseconds across the whole width.

  double start = 0;
  double length = 1;
  double left = 0;
  double width = 1;

  [[nodiscard]] double end() const { return start + length; }
  [[nodiscard]] double nanosPerPixel() const { return length / width; }
  [[nodiscard]] double xOf(Nanos time) const {
    return left + (static_cast<double>(time) - start) / nanosPerPixel();
  }
  [[nodiscard]] Nanos timeAt(double x) const {
    return std::llround(start + (x - left) * nanosPerPixel());
  }
  [[nodiscard]] TimeRange range() const {
    return {static_cast<Nanos>(std::floor(start)), static_cast<Nanos>(std::ceil(end()))};
  }

  /// Shows `time` with `margin` of its length to spare on each side.
  void show(TimeRange time, double margin) {
    const auto duration = static_cast<double>(time.duration());
    length = std::max(duration * (1 + 2 * margin), kShortest);
    start = static_cast<double>(time.start) - (length - duration) / 2;
  }

  /// Magnifies by `factor`, with the time under `x` staying where it is.
  void zoom(double factor, double x) {
    const double newLength = std::max(length / factor, kShortest);
    start += (length - newLength) * (x - left) / width;
    length = newLength;
  }

  void pan(double pixels) { start += pixels * nanosPerPixel(); }

  void keepWithin(const Viewport& limit) {
    length = std::min(length, limit.length);
    start = std::max(std::min(start, limit.end() - length), limit.start);
  }
};

/// A round step (1, 2 or 5 times a power of ten) that puts ticks at least `pixels` apart.
inline Nanos tickStep(const Viewport& viewport, double pixels) {
  for (Nanos power = 1;; power *= 10) {
    for (const Nanos step : {power, 2 * power, 5 * power}) {
      if (static_cast<double>(step) >= pixels * viewport.nanosPerPixel()) {
        return step;
      }
    }
  }
}

}  // namespace streamscope
